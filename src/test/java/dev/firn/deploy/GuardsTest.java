package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.cli.Outcome;
import dev.firn.warehouse.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.junit.jupiter.api.Test;

class GuardsTest extends SiteTest {
    @Test
    void checkoutThatDisagreesWithTheHistoryIsRefusedAndTheLockFreed() throws IOException {
        migration("V1__pipeline", PIPELINE);
        deploy("V2__second", "select 2;");
        migration("R__old", "insert into ops.landed values (1);");

        migration("V2__second", "select 22;");
        assertThat(stops("migrate")).contains("[version-differs]", "V2__second.sql");
        Files.delete(folder.resolve("migrations/versioned/V2__second.sql"));
        assertThat(stops("migrate")).contains("[checkout-behind]", "V2__second.sql");
        succeeds("repair");
        assertThat(stops("migrate")).contains("[checkout-behind]");

        assertThat(column("select n from ops.landed")).isEmpty();
        assertThat(column("select token from ops.deploy_lock")).containsExactly("NULL");
        assertThat(started()).containsExactly("ops.child", "ops.root");
    }

    @Test
    void scriptThatWouldGoWrongIsRefusedBeforeAnEarlierOneIsApplied() throws IOException {
        migration("V1__pipeline", PIPELINE);

        migration("V2__bad", "select 1;\ndeclare n int; begin return n; end;\nselect 2;");
        assertThat(stops("migrate")).contains("[split-differs]", "V2__bad.sql, line 2", "EXECUTE IMMEDIATE");
        migration("V2__bad", "drop alert if exists ops.late;\nselect 2;");
        assertThat(stops("migrate")).contains("[split-differs]", "V2__bad.sql, line 1");
        migration("V2__bad", "begin;\ninsert into ops.landed values (1);");
        assertThat(stops("migrate")).contains("[transaction-left-open]", "V2__bad.sql, line 1");

        assertThat(column("show tables like 'landed' in schema ops")).isEmpty();
    }

    @Test
    void misnamedMigrationIsRefusedBeforeAnyLogin() throws IOException {
        migration("V1_pipeline", PIPELINE);

        Outcome outcome = firn("migrate");

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains("V1_pipeline.sql");
        assertThat(sent).isEmpty();
    }

    @Test
    void statementLeftToSnowflakeIsSkippedWithAWarning() throws IOException {
        assertThat(deploy("V1__policy", "-- firn:snowflake-only no local network\ncreate network policy office;"))
                .contains("warning: V1__policy.sql, line 2", "no local network");
    }

    @Test
    void migrationCannotMoveTheNextOne() throws IOException {
        migration("V1__wander", """
                create warehouse elsewhere;
                create database other;
                create schema other.ops;
                use role public;
                """);

        deploy("V2__look", """
                create table seen as select concat_ws(' ', current_role(), current_warehouse(), current_database(),
                    current_schema()) as context;
                """);

        assertThat(column("select context from ops.seen"))
                .containsExactly("FIRN_LOCAL_DEPLOYER FIRN_LOCAL_DEPLOY FIRN OPS");
    }

    @Test
    void eachDeployRecordsWhoRanItAndFromWhichCommit() throws Exception {
        write(".gitignore", ".firn/\n");
        migration("V1__first", "select 1;");
        git("init", "--quiet");
        git("add", ".");
        git(
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@example.invalid",
                "commit",
                "--quiet",
                "--no-gpg-sign",
                "-m",
                "First");
        String commit = git("rev-parse", "HEAD");

        succeeds("migrate");
        succeeds("migrate");
        deploy("V2__uncommitted", "select 2;");

        List<Row> deploys = warehouse.query("select * from ops.deploys order by started_at");
        assertThat(deploys)
                .extracting(row -> row.text("git_commit") + " " + row.text("outcome") + " " + row.number("migrations"))
                .containsExactly(commit + " succeeded 1", commit + " unchanged 0", commit + "-dirty succeeded 1");
        assertThat(deploys.get(0).text("signed_in_as")).isEqualTo("FIRN");
        assertThat(deploys.get(0).text("run_by"))
                .isEqualTo(Origin.of(folder, System.getenv()).person());
        assertThat(DeployLog.lastCommit(warehouse, environment().historySchema()))
                .contains(commit + "-dirty");
    }

    @Test
    void anotherProjectNeedsOnlyTheCallbacksName() throws IOException {
        Path scripts = migration("V1__task", "create task app.job schedule = '5 MINUTES' as select 1;")
                .getParent();
        FluentConfiguration configuration = Flyway.configure()
                .driver(WatchedDriver.class.getName())
                .jdbcProperties(Map.of("role", "FIRN_LOCAL_DEPLOYER", "db", "FIRN", "warehouse", "FIRN_LOCAL_DEPLOY"))
                .dataSource(environment().url(), "APP", "")
                .schemas("APP")
                .locations("filesystem:" + scripts)
                .callbacks("dev.firn.deploy.FirnCallback");

        configuration.load().migrate();
        assertThat(started()).containsExactly("app.job");

        configuration.placeholders(Map.of("owner", "x'; drop schema app; --"));
        assertThatThrownBy(() -> configuration.load().migrate()).hasMessageContaining("placeholder owner");
    }

    private String git(String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("git", "-C", folder.toString()));
        command.addAll(List.of(arguments));
        Process git = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = String.join("\n", git.inputReader().lines().toList());
        assertThat(git.waitFor()).as(output).isZero();
        return output;
    }
}
