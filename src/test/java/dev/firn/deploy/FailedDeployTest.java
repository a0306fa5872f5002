package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firn.warehouse.LockRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.util.Throwables;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.ClassicConfiguration;
import org.junit.jupiter.api.Test;

class FailedDeployTest extends SiteTest {
    @Test
    void flywaysOwnExceptionShowsNoSecretAndTheFailureIsStillRecorded() throws IOException {
        set("feed", "https://ann:sesame@host.example/");
        migration("V1__broken", "select '${feed}'::number");
        ClassicConfiguration configuration = new Deployer(environment(), line -> {}).configuration();
        configuration.setCallbacks(new FirnCallback());

        assertThat(Throwables.getStackTrace(catchThrowable(new Flyway(configuration)::migrate)))
                .contains("https://ann:***@host.example/")
                .doesNotContain("sesame");
        assertThat(stops("migrate")).contains("[needs-repair]");
    }

    @Test
    void failureLeavesRootsSuspendedUntilARepairAndAGoodDeploy() throws IOException {
        deploy("V1__pipeline", PIPELINE + "create task ops.paused schedule = '5 MINUTES' as select 1;");
        warehouse.execute("alter task ops.paused suspend");
        migration("V2__fine", "create task ops.added after ops.child as select 1;");
        migration("V3__broken", """
                alter table ops.merged add column tax number;
                -- The mistake:
                select amount_net from ops.merged;
                select 3;
                """);

        assertThat(stops("migrate"))
                .contains(
                        "error [migration-failed]: the deploy to local stopped in V3__broken.sql, line 3",
                        "AMOUNT_NET",
                        "Applied before it: V2__fine.sql.",
                        "1 of this file's 3 statements",
                        "line 1: alter table ops.merged add column tax number",
                        "Still suspended: ops.root, since 20",
                        "`firn repair --env local`, then `firn migrate --env local`");
        warehouse.execute("insert into ops.landed values (7)");
        pass(301);
        assertThat(column("select n from ops.merged")).isEmpty();
        assertThat(stops("migrate")).contains("[needs-repair]", "V3__broken.sql");
        assertThat(stops("resume")).contains("[deploy-unfinished]");
        assertThat(succeeds("info", "--format", "csv").out()).contains("V3__broken.sql,Failed");

        assertThat(succeeds("repair").out()).contains("Removed the failed run of version 3");
        deploy("V3__broken", "select tax from ops.merged;");
        pass(301);

        assertThat(started()).containsExactly("ops.added", "ops.child", "ops.root");
        assertThat(column("select n from ops.merged")).containsExactly("7");
        assertThat(column("select outcome from ops.deploys order by started_at"))
                .containsExactly("succeeded", "migration-failed", "succeeded");
    }

    @Test
    void withdrawnMigrationStillGetsTheTasksBackExceptThosePausedMeanwhile() throws IOException {
        deploy("V1__pipeline", PIPELINE + "create task ops.other schedule = '5 MINUTES' as select 1;");
        Path broken = migration("V2__broken", "alter task ops.root resume;\nselect nothing;");
        stops("migrate");
        assertThat(started()).containsExactly("ops.child");
        succeeds("pause", "ops.other");

        succeeds("repair");
        Files.delete(broken);
        succeeds("migrate");

        assertThat(started()).containsExactly("ops.child", "ops.root");
    }

    @Test
    void reportCountsRepeatedStatementsAndLeavesOutAnOpenTransaction() throws IOException {
        migration("V1__twice", """
                create table ops.t (n number not null);
                create table ops.s (n number) comment = 'not for logs';
                insert into ops.t select 1 / (1 - count(*)) from ops.t;
                begin;
                insert into ops.t select 1 / (1 - count(*)) from ops.t;
                commit;
                """);

        assertThat(stops("migrate"))
                .contains("V1__twice.sql, line 5", "3 of this file's 6 statements", "begun on line 4 was rolled back")
                .doesNotContain("not for logs");
    }

    @Test
    void deployThatCannotSeeTheRunsInFlightPutsTheRootsBack() throws IOException {
        deploy("V1__pipeline", PIPELINE);
        migration("V2__seed", "insert into ops.landed values (1);");
        watch(statement -> {
            if (statement.contains("current_task_graphs")) {
                throw new IOException("no answer");
            }
        });

        assertThat(stops("migrate")).contains("[suspend-failed]", "no answer", "the tasks are as they were");
        assertThat(started()).containsExactly("ops.child", "ops.root");
        assertThat(column("select n from ops.landed")).isEmpty();
    }

    /** The record outlives the release of Firn that wrote it, so its form is fixed here. */
    @Test
    void recordOfAnUnfinishedDeployIsReadAsItWasWritten() throws IOException {
        deploy("V1__pipeline", PIPELINE);
        warehouse.execute("alter task ops.root suspend");
        String record = """
                {"keepsRootsSuspended":false,"held":[],"paused":[],"before":[{"name":{"parts":["OPS","ROOT"]},\
                "id":"1","started":true,"suspendedReason":null,"parents":[],"finalizes":null,"schedule":"5 MINUTES",\
                "condition":null,"inGraphObject":false}],"applied":true,"changes":{"names":[],"unknown":false}}""";
        warehouse.execute("update ops.deploy_lock set memory = ?", record);

        succeeds("migrate");

        assertThat(started()).containsExactly("ops.child", "ops.root");
        assertThat(MemoryFormat.write(MemoryFormat.read(record)))
                .isEqualTo("{\"format\":1," + record.strip().substring(1));
    }

    /** A killed process sends nothing more, so it is played by a driver that goes dead before its n-th write. */
    @Test
    void deployKilledBeforeAnyOfItsWritesIsFinishedByTheNext() throws IOException {
        deploy("V1__pipeline", PIPELINE + """
                create task ops.paused schedule = '5 MINUTES' as select 1;
                create dynamic table ops.total target_lag = '1 day' warehouse = firn_local_deploy
                    refresh_mode = full as select 0::number as n from ops.landed;
                insert into ops.landed values (1);
                """);
        warehouse.execute("alter task ops.paused suspend");
        int point = 0;
        for (boolean killed = true; killed; ) {
            point++;
            migration("R__change", """
                    create or replace task ops.child after ops.root as select %d;
                    create or alter dynamic table ops.total target_lag = '1 day' warehouse = firn_local_deploy
                        refresh_mode = full as select %<d::number as n from ops.landed;
                    """.formatted(point));
            AtomicInteger writesLeft = new AtomicInteger(point);
            watch(statement -> {
                if (writesLeft.addAndGet(statement.matches("(?is)(update|insert|create|alter)\\b.*") ? -1 : 0) <= 0) {
                    throw new IOException("killed");
                }
            });
            killed = firn("migrate").exit() != 0;

            watch(statement -> {});
            warehouse.execute("update ops.deploy_lock set expires_at = dateadd(second, -1, sysdate())");
            succeeds("migrate");
            assertThat(started()).as("killed at write %d", point).containsExactly("ops.child", "ops.root");
            assertThat(column("select n from ops.total"))
                    .as("killed at write %d", point)
                    .containsExactly("" + point);
            assertThat(LockRow.read(warehouse, environment().historySchema())
                            .orElseThrow()
                            .unfinishedSince())
                    .isEmpty();
        }
        assertThat(point).isGreaterThan(12);
    }
}
