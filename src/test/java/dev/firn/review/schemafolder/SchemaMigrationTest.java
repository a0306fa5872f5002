package dev.firn.review.schemafolder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.review.ScratchRepository;
import dev.firn.schema.RandomSchemas;
import dev.firn.schema.Schema;
import dev.firn.schema.diff.SchemaChange;
import dev.firn.schema.diff.SchemaDiff;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaMigrationTest {
    private static final String ACCOUNT = "create role if not exists reader;\ncreate warehouse if not exists work;\n";
    private static final String SALES = "schema/lab/tables/sales.sql";
    private static final String NEXT = "sql/V2__edit.sql";

    @TempDir
    Path folder;

    @Test
    void randomEditsAreDeployedAsWrittenAndKeepRowsAndPositions() throws IOException {
        Random random = new Random(Integer.getInteger("seed", 3));
        ScratchRepository project = project("own", script(random));
        project.ok("migrate");
        try (Warehouse warehouse = Warehouse.connect(project.environment())) {
            warehouse.execute("insert into lab.sales (id, amount) values (1, 9.5), (2, 1)");
            warehouse.execute("insert into lab.rates (code, rate) values ('a', 1.25)");
            for (int round = 0; round < Integer.getInteger("rounds", 4); round++) {
                SchemaFolder wanted = new SchemaFolder(
                        project("wanted" + round, script(random)).environment());
                for (String path :
                        new SchemaFolder(project.environment()).found().keySet()) {
                    Files.delete(project.root().resolve(path));
                }
                wanted.wanted()
                        .forEach((path, text) -> project.write(
                                path, path.startsWith("schema/_account") ? text : text.substring(text.indexOf('\n'))));

                String written = project.ok("new", "migration", "edit", "--from-schema", "--drop");
                Outcome deploy = project.firn("migrate");

                assertThat(deploy.exit()).as(written + deploy.err()).isZero();
                Schema built = new SchemaFolder(project.environment()).schema;
                assertThat(SchemaDiff.between(built, wanted.schema))
                        .as(written)
                        .allMatch(SchemaChange.OrderChange.class::isInstance);
                project.ok("drift");
                assertThat(warehouse
                                .queryOne("select sum(amount) as total from lab.new_sales")
                                .decimal("total"))
                        .isEqualByComparingTo("10.5");
                assertThat(warehouse.queryOne("select rate from lab.rates").decimal("rate"))
                        .isEqualByComparingTo("1.25");
            }
        }
    }

    @Test
    void aNewColumnGoesLastAndPlaceholdersStay() {
        ScratchRepository project = shop().edit(SALES, "    label", "    note text comment '${word}',\n    label");

        project.ok("new", "migration", "edit", "--from-schema");

        assertThat(project.read(NEXT))
                .isEqualTo("-- edit\nalter table lab.sales add column note varchar comment '${word}';\n");
        assertThat(project.read(SALES)).contains("price number(9, 2),\n    note varchar");
        project.ok("schema", "--check");
    }

    @Test
    void aNewTableKeepsWhatFutureGrantsGiveIt() {
        ScratchRepository project = shop().write(
                        "sql/V1.1__future.sql", "grant select on future tables in schema lab to role reader;")
                .write("schema/lab/tables/notes.sql", "create table lab.notes (id int)");

        assertThat(project.ok("new", "migration", "edit", "--from-schema"))
                .contains("create table lab.notes")
                .doesNotContain("revoke");
        assertThat(project.read("schema/lab/tables/notes.sql"))
                .contains("grant select on table lab.notes to role reader;");
    }

    @Test
    void aRenamedTableTakesItsStreamAndItsGrantsAlong() throws IOException {
        ScratchRepository project = shop();
        project.write(
                "schema/lab/tables/orders.sql",
                project.read(SALES).replace("lab.sales", "lab.orders").replace("label", "title"));
        Files.delete(project.root().resolve(SALES));

        project.ok("new", "migration", "edit", "--from-schema", "--rename", "sales=orders", "--rename", "label=title");

        assertThat(project.read(NEXT)).isEqualTo("""
                -- edit
                alter table lab.sales rename to lab.orders;
                alter table lab.orders rename column label to title;
                """);
    }

    @Test
    void aLossIsAllowedOnlyWhenItIsAskedFor() throws IOException {
        ScratchRepository project = shop().edit(SALES, "    label varchar,\n", "");
        assertThat(project.firn("new", "migration", "edit", "--from-schema").err())
                .contains("will object [column-dropped]");
        assertThat(project.read(NEXT))
                .contains("-- This deletes the column's values.")
                .doesNotContain("firn:allow");

        Files.delete(project.root().resolve(NEXT));
        project.ok("schema");
        project.edit(SALES, "    label varchar,\n", "").ok("new", "migration", "edit", "--from-schema", "--drop");

        assertThat(project.read(NEXT))
                .contains("-- firn:allow column-dropped edit\nalter table lab.sales drop column label;");
    }

    @Test
    void aFileThatIsOnlyOutOfDateUndoesNothingAndCannotBeEdited() {
        ScratchRepository project = shop().write(
                        "sql/V2__wider.sql", "alter table lab.sales alter column price set data type number(12, 2);");
        assertThat(project.firn("new", "migration", "edit", "--from-schema").err())
                .contains("asks for no change");

        project.edit(SALES, "label varchar", "label varchar not null");

        assertThat(project.firn("new", "migration", "edit", "--from-schema").err())
                .contains(SALES + ":1", "would undo that");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tables/sales  | label varchar,  | label varchar                      | sales.sql:5: This cannot be read
            tables/sales  | label varchar   | label                              | sales.sql:4: The column label has no type
            tables/sales  | label varchar   | id varchar                         | sales.sql:4: The column id is there twice
            tables/sales  | label varchar   | label varchar as ('de')            | sales.sql:4: This cannot be read
            tables/sales  | label varchar   | title varchar                      | --rename lab.sales.label=title
            tables/sales  | number(9, 2)    | number(9, 4)                       | the rows that wait in lab.fresh
            tables/sales  | table lab.sales | table sales                        | sales.sql:2: sales names no schema
            tables/sales  | grant select    | delete from lab.sales; grant select | sales.sql:9: A file here holds only
            tables/sales  | 'Sold'          | 'Bought'                           | R__rest.sql:2 sets the comment
            tables/sales  | label varchar   | label varchar references lab.none (a) | sales.sql:4: There is no table lab.none
            streams/fresh | lab.sales;      | lab.sales; create view lab.v as select x from lab.other; | could not run
            streams/fresh | lab.sales       | lab.other                          | replacing it deletes its position
            views/large   | price number    | cost number                        | large.sql:5: This only repeats what sql/R__rest.sql defines
            """)
    void anEditThatCannotBeReadOrSafelyMadeWritesNothing(String file, String from, String to, String message) {
        String path = "schema/lab/" + file + ".sql";
        ScratchRepository project = shop().edit(path, from, to);

        Outcome outcome = project.firn("new", "migration", "edit", "--from-schema");

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains(message);
        assertThat(project.root().resolve(NEXT)).doesNotExist();
        assertThat(project.read(path)).contains(to);
    }

    /** Without future grants, which give a new object more than its file says, and without a masked text to shorten. Flyway would cut the alert at its IF. */
    private static String script(Random random) {
        return ACCOUNT
                + RandomSchemas.script(random)
                        .replaceAll("(?m)^grant .* future .*|(?<=name varchar)\\(\\d+\\)", "")
                        .replaceAll("(?m)^create alert(.*);$", "execute immediate \\$\\$create alert$1\\$\\$;");
    }

    private ScratchRepository shop() {
        ScratchRepository project = project("shop", """
                        create schema lab;
                        create table lab.sales (id int, label text, price number(9, 2));
                        create table lab.other (id int);
                        create stream lab.fresh on table lab.sales;
                        grant select on table lab.sales to role reader;
                        """)
                .write(
                        "sql/R__rest.sql",
                        "create or replace view lab.large as select id, price from lab.sales;\ncomment on table lab.sales is 'Sold';");
        project.ok("schema");
        return project;
    }

    private ScratchRepository project(String name, String script) {
        ScratchRepository project = new ScratchRepository(folder.resolve(name))
                .write("flyway.conf", "flyway.locations=filesystem:sql\nflyway.placeholders.word=why\n")
                .write("sql/V1__begin.sql", script);
        project.ok("schema");
        return project;
    }
}
