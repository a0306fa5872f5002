package dev.firn.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.cli.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Projects that have Flyway's own configuration and no file of ours. */
class AnyRepositoryTest {
    @TempDir
    Path folder;

    @Test
    void aConfAndAFolderAreLintedDeployedRunAndVerified() throws IOException {
        write("flyway.conf", """
                flyway.url=jdbc:snowflake://${ACCOUNT_THAT_IS_NOT_SET}/?db=SALES&warehouse=ETL
                flyway.user=${USER_THAT_IS_NOT_SET}
                flyway.schemas=APP
                flyway.sqlMigrationSuffixes=.sql,.ddl
                flyway.placeholders.limit=(1 + 2)
                """);
        write("sql/V1__start.sql", "create table sales.app.t (n int);\ninsert into t values (1), (9);");
        write("sql/V2__more.ddl", """
                use warehouse made_by_an_administrator;
                create dynamic table d target_lag = '1 hour' warehouse = another refresh_mode = incremental as select n from t;
                create view check_small as select n from d where n > ${limit};
                """);
        assertThat(firn("lint").out()).contains("2 migrations");
        assertThat(firn("status").out()).contains("not-deployed");
        assertThat(firn("migrate").out()).contains("Applied 2 migrations");
        assertThat(firn("run").out()).contains("app.d");
        assertThat(firn("status").out()).contains("local is healthy");
        assertThat(firn("verify").out()).contains("FAILED  app.check_small", "1 of 1 checks failed");
        assertThat(firn("plan").out()).contains("no changes");
    }

    @Test
    void eachSectionOfATomlIsAnEnvironmentAndLocalIsTheDefaultOneOnTheEngine() throws IOException {
        write("flyway.toml", """
                [environments.dev]
                url = "jdbc:snowflake://${env.HOST}"
                [environments.prod]
                url = "jdbc:snowflake://${env.HOST}/?db=LIVE"
                password = "${env.WORD}"
                schemas = ["CORE"]
                [environments.prod.flyway]
                sqlMigrationPrefix = "M"
                placeholders = { size = "${env.SIZE}" }
                [flyway]
                environment = "prod"
                locations = ["classpath:db", "filesystem:more/**/x"]
                placeholders = { size = "1" }
                """);
        write("src/main/resources/db/M1__a.sql", "select ${size};");
        write("more/a/x/M2__b.sql", "select ${extra};");
        Project project = Project.at(folder)
                .withVariables(Map.of("SIZE", "9", "FLYWAY_PLACEHOLDERS_EXTRA", "7", "FLYWAY_URL", "elsewhere"));

        assertThat(project.environmentNames()).contains("dev", "prod");
        assertThat(project.environment("dev").placeholder("size")).contains("1");
        for (Environment environment : List.of(
                project.environment("local"), project.environment("prod").onEngine())) {
            assertThat(environment.migrations()).extracting(Migration::sql).containsExactly("select 9;", "select 7;");
            assertThat(environment.url()).isEqualTo("jdbc:snowflake:local:" + folder.resolve(".firn"));
            assertThat(environment.historyTable().display()).isEqualTo("core.\"flyway_schema_history\"");
            assertThat(environment.connectionProperties())
                    .containsOnlyKeys("db", "warehouse", "FIRN_ASSUME_WAREHOUSES")
                    .containsEntry("db", "LIVE");
        }
        assertThatThrownBy(() -> project.withVariables(Map.of()).environment("prod"))
                .hasMessageContainingAll("flyway.toml", "SIZE");
    }

    @Test
    void aBaselineAcceptsOldFindingsAndNoNewOne() throws IOException {
        write("flyway.conf", "flyway.locations=filesystem:db");
        write("db/V1__a.sql", "create table t (n int); create table u (n int);");
        write("db/V2__b.sql", "drop table t;");
        assertThat(firn("lint").exit()).isEqualTo(1);

        assertThat(Outcome.firn(folder, "lint", "--write-baseline").exit()).isZero();
        assertThat(Files.readString(folder.resolve("firn-baseline.txt"))).contains("table-dropped db/V2__b.sql");
        assertThat(firn("lint").out()).contains("accepted 1 finding", "0 errors");

        write("db/V3__c.sql", "drop table u;");
        assertThat(firn("lint").out()).contains("V3__c.sql:1", "1 error").doesNotContain("V2__b.sql");
    }

    @Test
    void theBundledProjectNeverPassesForAFoldersOwnSql() throws IOException {
        write("db/changes/V1__a.sql", "drop table t;");
        for (String command : List.of("lint", "plan", "graph")) {
            Outcome outcome = firn(command);
            assertThat(outcome.exit()).isEqualTo(2);
            assertThat(outcome.err()).contains("flyway.locations=filesystem:DIR");
        }
    }

    private Outcome firn(String command) {
        return Outcome.firn(folder, command);
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }
}
