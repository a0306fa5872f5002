package dev.firn.review.schemafolder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.project.Project;
import dev.firn.review.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaFolderTest {
    private static final String TABLE = "schema/lab/tables/sales.sql";

    private ScratchRepository project;

    @BeforeEach
    void writeProject(@TempDir Path folder) {
        project = new ScratchRepository(folder)
                .write("flyway.conf", """
                        flyway.locations=filesystem:sql
                        flyway.placeholders.reader=analyst
                        flyway.placeholders.width=20
                        flyway.placeholders.lag=5 minutes
                        flyway.placeholders.db=shop
                        """)
                .write("sql/V1__begin.sql", """
                        use database ${db};
                        create schema lab;
                        create table lab.sales (id int primary key, label text, price number(9, 2));
                        create dynamic table lab.totals target_lag = '${lag}' warehouse = work as select sum(price) as total from ${db}.lab.sales;
                        """)
                .write("sql/V2__more.sql", """
                        alter table lab.sales rename column label to title;
                        alter table lab.sales add column note varchar(${width}) comment 'It''s why';
                        grant select on table ${db}.lab.sales to role ${reader};
                        """)
                .write(
                        "sql/R__large.sql",
                        "create or replace view lab.large as select id, price from lab.sales where price > 77;");
    }

    @Test
    void eachObjectIsWrittenAsItStandsWithItsPlaceholders() {
        project.ok("schema");

        assertThat(project.read(TABLE)).endsWith("""
                create table lab.sales (
                    id number(38, 0),
                    title varchar,
                    price number(9, 2),
                    note varchar(20) comment 'It''s why',
                    primary key (id)
                );

                grant select on table lab.sales to role ${reader};
                """);
        assertThat(project.read("schema/lab/dynamic_tables/totals.sql"))
                .contains("target_lag = '${lag}'", "from lab.sales;");
        assertThat(project.read("schema/lab/views/large.sql"))
                .contains("sql/R__large.sql", "price number(9, 2)")
                .doesNotContain("77");
    }

    @Test
    void theCheckFailsUntilTheFolderFollowsTheMigrations() {
        assertThat(project.firn("schema", "--check").exit()).isEqualTo(1);
        project.ok("schema");
        project.write(TABLE, "\uFEFF" + project.read(TABLE).replace("\n", "\r\n"))
                .edit("flyway.conf", "analyst", "other");
        project.ok("schema", "--check");

        project.write("sql/V3__drop.sql", "drop dynamic table lab.totals;");

        Outcome check = project.firn("schema", "--check");
        assertThat(check.exit()).isEqualTo(1);
        assertThat(check.out()).contains("in 1 file", "schema/lab/dynamic_tables/totals.sql");
        project.ok("schema");
        assertThat(project.root().resolve("schema/lab/dynamic_tables")).doesNotExist();
    }

    @Test
    void anEditThatIsWrittenOverIsSetAside() throws IOException {
        project.ok("schema");
        project.edit(TABLE, "title", "heading");

        String warning = project.firn("schema").err().strip();

        Path kept = Path.of(warning.replaceFirst("(?s).* is now in (.*)\\.$", "$1"));
        assertThat(Files.readString(kept)).contains("heading varchar");
        assertThat(project.read(TABLE)).contains("title varchar");
    }

    @Test
    void aNameStaysInsideTheFolderAndApartFromItsLikes() {
        project.write("sql/V3__odd.sql", """
                create table lab."../../x" (a int);
                create table lab."sales" (a int);
                create table lab.aux (a int);
                """);

        assertThat(new SchemaFolder(project.environment()).wanted().keySet())
                .filteredOn(path -> path.contains("/tables/") && !path.equals(TABLE))
                .hasSize(3)
                .allMatch(path -> path.matches("schema/lab/tables/[a-z_]+-[0-9a-f]{8}\\.sql"));
    }

    @Test
    void whatCannotBeFollowedIsNamedAndGivenAsItWasWritten() {
        project.write(
                "sql/V3__odd.sql",
                "select 1;\ncreate table lab.odd (a text as ('de'));\nexecute immediate 'drop table ' || 'x';");

        assertThat(project.firn("schema").err())
                .contains("sql/V3__odd.sql:2: not followed", "sql/V3__odd.sql:3: not followed");
        assertThat(project.read("schema/lab/tables/odd.sql")).contains("cannot read", "as ('de')");
    }

    @Test
    void aSecretStaysAPlaceholder() {
        project.write("flyway.conf", project.read("flyway.conf") + "flyway.placeholders.aws_secret=s3cr3t/+value\n")
                .write(
                        "sql/V3__stage.sql",
                        "create stage lab.files url = 's3://b' credentials = (aws_key_id = 'a' aws_secret_key = '${aws_secret}');")
                .ok("schema");

        assertThat(project.read("schema/lab/stages/files.sql")).contains("aws_secret_key = '${aws_secret}'");
    }

    @Test
    void theShippedFolderIsUpToDateAndNoEnvironmentNeedsItsCredentials() {
        Project shipped = Project.at(Path.of("")).withVariables(Map.of());

        assertThat(new SchemaFolder(shipped.environment("local")).outOfDate())
                .as("run ./firn schema")
                .isEmpty();
        assertThat(new SchemaFolder(shipped.environment("prod")).wanted().get("schema/silver/tables/orders.sql"))
                .isEqualTo(Project.text(Path.of("schema/silver/tables/orders.sql")));
    }

    @Test
    void aFolderOfThatNameWithOtherSqlIsLeftAlone() {
        project.write("schema/mine.sql", "select 1");

        assertThat(project.firn("schema").err()).contains("SQL that Firn did not generate");
        assertThat(project.root().resolve("schema").toFile().list()).containsExactly("mine.sql");
    }
}
