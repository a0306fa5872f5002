package dev.firn.schema.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.firn.deploy.Deployed;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.schema.ClauseSql;
import dev.firn.schema.GrantReader;
import dev.firn.schema.Namespace;
import dev.firn.schema.Privilege;
import dev.firn.schema.RandomSchemas;
import dev.firn.schema.Schema;
import dev.firn.schema.SchemaReader;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Timeline;
import dev.firn.schema.diff.SchemaChange;
import dev.firn.schema.diff.SchemaDiff;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Script;
import dev.firn.warehouse.Warehouse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MigrationSqlTest {
    private static final int ROUNDS = Integer.getInteger("rounds", 8);

    @Test
    void eachRandomSchemaBecomesTheNextAndKeepsItsRowsAndPositions(@TempDir Path folder) {
        Deployed.copy(Path.of("src/test/resources/review/shop"), folder);
        Environment environment = Project.at(folder).withVariables(Map.of()).environment("local");
        Random random = new Random(Integer.getInteger("seed", 1));
        try (Warehouse warehouse = Warehouse.connect(environment)) {
            run(warehouse, "create role if not exists reader; create warehouse if not exists work");
            for (int round = 0; round < ROUNDS; round++) {
                Schema wanted = replay(
                        RandomSchemas.script(random), warehouse.database().last());
                Schema live = read(warehouse);
                List<DdlStep> steps = MigrationSql.of(live, wanted, SchemaDiff.between(live, wanted));
                String script = script(steps);

                assertThat(steps).as(script).noneMatch(step -> step.risk() == DdlStep.Risk.REPLACES_STATE);
                run(warehouse, script);
                run(warehouse, round > 0 ? "" : """
                        insert into lab.sales (id, amount) values (1, 9.5), (2, 1);
                        insert into lab.rates (code, rate) values ('a', 1.25)""");

                assertThat(SchemaDiff.between(read(warehouse), wanted))
                        .as(script)
                        .filteredOn(change -> !(change instanceof SchemaChange.OrderChange))
                        .allMatch(change -> script.contains("No statement is written for "
                                + change.object().name().display()
                                + change.aspect().replace("column ", ".") + ":"));
                assertThat(warehouse
                                .queryOne("select sum(amount) as total from lab.new_sales")
                                .decimal("total"))
                        .as(script)
                        .isEqualByComparingTo("10.5");
                assertThat(warehouse.queryOne("select rate from lab.rates").decimal("rate"))
                        .as(script)
                        .isEqualByComparingTo("1.25");
            }
        }
    }

    @Test
    void checksCollationsAndStreamsOnStagesAreWrittenAndReadBack(@TempDir Path folder) {
        Deployed.copy(Path.of("src/test/resources/review/shop"), folder);
        String script = """
                create schema lab;
                create stage lab.docs directory = (enable = true);
                create stream lab.files on stage lab.docs;
                create table lab.t (a int, b text(%d) collate 'en-ci', check (a<>0), constraint least check (a > %d));
                """;
        try (Warehouse warehouse =
                Warehouse.connect(Project.at(folder).withVariables(Map.of()).environment("local"))) {
            for (int size : List.of(5, 9)) {
                Schema wanted = replay(script.formatted(size, size), "SHOP");
                Schema live = read(warehouse);

                run(warehouse, script(MigrationSql.of(live, wanted, SchemaDiff.between(live, wanted))));

                assertThat(SchemaDiff.between(read(warehouse), wanted)).isEmpty();
            }
            assertThat(read(warehouse).all(ObjectKind.TABLE).get(0).keys())
                    .extracting(ClauseSql::key)
                    .containsExactlyInAnyOrder("check (a<>0)", "constraint least check (a > 9)");
        }
    }

    @Test
    void theShippedSchemaIsReadBackFromTheSqlThatIsWrittenForIt() {
        List<SourceFile> files = SourceFile.of(
                Project.at(Path.of("").toAbsolutePath()).withVariables(Map.of()).environment("local"));
        Schema shipped = Timeline.replay(Schema.EMPTY, files, new Namespace("FIRN", Name.of("OPS")))
                .end();

        String script = script(MigrationSql.of(Schema.EMPTY, shipped, SchemaDiff.between(Schema.EMPTY, shipped)));

        assertThat(shipped.definitions()).hasSizeGreaterThan(100);
        assertThat(SchemaDiff.between(shipped, replay(script, "FIRN"))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            create table t (a int, b int)                          | create table t (a int)                                   | LOSES_DATA     | deletes the column's values
            create table t (a number(9, 4))                        | create table t (a number(9, 2))                          | LOSES_DATA     | may have rounded
            create table t (a int); create stream s on table t     | create table t (a date); create stream s on table t      | IMPOSSIBLE     | wait in lab.s
            create table t (a int primary key)                     | create table t (a date primary key)                      | IMPOSSIBLE     | part of a key
            create table t (a text with masking policy p)          | create table t (a text(1) with masking policy p)         | IMPOSSIBLE     | may hide values
            create table t (a int)                                 | create table t (a int, b date default current_date())    | IMPOSSIBLE     | constant default
            create table t (a int)                                 | create transient table t (a int)                         | IMPOSSIBLE     | transient
            create table t (a int, b int as (a + 1))               | create table t (a int, b int as (a + 2))                 | IMPOSSIBLE     | cannot read
            create table t (a int check (a > 0))                   | create table t (a int)                                   | IMPOSSIBLE     | CHECK_CONSTRAINTS
            create stream s on table t                             | create stream s on table u                               | REPLACES_STATE | its position
            create sequence q                                      | create sequence q order                                  | REPLACES_STATE | its position
            create stage s                                         | create stage s url = 's3://b'                            | REPLACES_STATE | its files
            create pipe p as copy into t from @s                   | create pipe p as copy into u from @s                     | REPLACES_STATE | files that it has loaded
            create view v as select 1 a; create stream s on view v | create view v as select 2 a; create stream s on view v   | REPLACES_STATE | makes lab.s stale
            """)
    void whatLosesSomethingOrCannotBeDoneIsMarked(String before, String after, DdlStep.Risk risk, String note) {
        Schema from = replay(before, "DB");
        Schema to = replay(after, "DB");

        assertThat(MigrationSql.of(from, to, SchemaDiff.between(from, to)))
                .filteredOn(step -> step.risk() != DdlStep.Risk.NONE)
                .singleElement()
                .matches(step -> step.risk() == risk && step.note().contains(note));
    }

    @Test
    void aWarehouseWhoseOptionsAreTakenOutStillSuspends() {
        Schema from = replay("create warehouse w warehouse_size = large auto_suspend = 60", "DB");
        Schema to = replay("create warehouse w", "DB");

        assertThat(MigrationSql.of(from, to, SchemaDiff.between(from, to)))
                .extracting(DdlStep::sql)
                .containsExactly(
                        "alter warehouse w set warehouse_size = xsmall", "alter warehouse w set auto_suspend = 600");
    }

    private static Schema replay(String script, String database) {
        SourceFile file = SourceFile.of("script", script);
        return Timeline.replay(Schema.EMPTY, List.of(file), new Namespace(database, Name.of("LAB")))
                .end();
    }

    private static Schema read(Warehouse warehouse) {
        SchemaReader reader =
                new SchemaReader(warehouse, id -> id.name().parts().get(0).equals("LAB"), List.of());
        assertThat(reader.unread()).isEmpty();
        Schema schema = new GrantReader(warehouse, warehouse.database().last()).addTo(reader.schema());
        return schema.with(schema.privileges().stream()
                .filter(held -> !held.name().equals(Privilege.OWNERSHIP))
                .toList());
    }

    private static String script(List<DdlStep> steps) {
        return steps.stream().map(DdlStep::script).collect(Collectors.joining());
    }

    private static void run(Warehouse warehouse, String script) {
        for (Script.Piece piece : Script.split(script)) {
            assertThatCode(() -> warehouse.execute(piece.text()))
                    .as(piece.text() + "\nin\n" + script)
                    .doesNotThrowAnyException();
        }
    }
}
