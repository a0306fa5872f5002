package dev.firn.deploy;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LockTest extends SiteTest {
    private static final String SEED = "insert into ops.landed values (1)";

    private final CountDownLatch reached = new CountDownLatch(1);
    private final CountDownLatch proceed = new CountDownLatch(1);

    @Test
    void twoFirstDeploysAtOnceApplyEachMigrationOnce() throws Exception {
        migration("V1__pipeline", PIPELINE);
        migration("V2__seed", "call system$wait(300, 'MILLISECONDS');\n" + SEED);
        migration("R__seed", "insert into ops.landed values (2)");

        Future<Outcome> first = background(() -> Outcome.firn(folder, "migrate"));
        Future<Outcome> second = background(() -> Outcome.firn(folder, "migrate"));

        assertThat(List.of(first.get(), second.get()))
                .extracting(outcome -> outcome.exit() == 0 ? outcome.out().strip() : outcome.err())
                .containsExactlyInAnyOrder("Applied 3 migrations to local.", "local is up to date.");
        assertThat(column("select n from ops.landed order by n")).containsExactly("1", "2");
        assertThat(column("select \"script\" from ops.\"flyway_schema_history\" where \"type\" = 'SQL'"))
                .hasSize(3);
        assertThat(started()).containsExactly("ops.child", "ops.root");
    }

    @Test
    void liveHolderOutlastsItsLeaseAndIsNamed() throws Exception {
        deploy("V1__pipeline", PIPELINE);
        set("lock_lease_seconds", "2");
        set("lock_wait_seconds", "3");
        Future<Outcome> holder = deployHeldAtSeed();

        assertThat(stops("migrate")).contains("[lock-held]", "locked for a deploy by ", "`firn unlock --env local`");

        proceed.countDown();
        assertThat(holder.get().exit()).as(holder.get().err()).isZero();
        assertThat(column("select n from ops.landed")).containsExactly("1");
    }

    @Test
    void deadHoldersLockExpiresOrIsClearedAtOnce() throws IOException {
        assertThat(succeeds("unlock").out()).contains("not locked");
        deploy("V1__pipeline", PIPELINE);
        set("lock_wait_seconds", "0");
        String dead = """
                update ops.deploy_lock set token = 'dead', holder = 'a deploy by job 7',
                    acquired_at = sysdate(), expires_at = dateadd(second, 200, sysdate())""";

        warehouse.execute(dead);
        assertThat(stops("pause")).contains("job 7");
        assertThat(succeeds("unlock").out()).contains("job 7");
        succeeds("migrate");

        warehouse.execute(dead);
        stops("migrate");
        pass(201);
        succeeds("migrate");
    }

    @Test
    void holderWhoseLockWasClearedStopsBeforeItsNextMigration() throws Exception {
        deploy("V1__pipeline", PIPELINE);
        migration("V3__later", "insert into ops.landed values (3)");
        Future<Outcome> holder = deployHeldAtSeed();

        succeeds("unlock");
        proceed.countDown();

        assertThat(holder.get().err()).contains("[lock-lost]");
        assertThat(column("select n from ops.landed")).containsExactly("1");
        succeeds("migrate");
        assertThat(column("select n from ops.landed order by n")).containsExactly("1", "3");
        assertThat(started()).containsExactly("ops.child", "ops.root");
    }

    @Test
    void olderCheckoutThatWaitedReadsTheHistoryAfresh(@TempDir Path old) throws Exception {
        migration("R__view", "create or replace view ops.v as select 'old' as release");
        deploy("V1__pipeline", PIPELINE);
        Deployed.copy(folder.resolve("env"), old.resolve("env"));
        Deployed.copy(folder.resolve("migrations"), old.resolve("migrations"));
        Environment behind = Project.at(old).workingIn(folder).environment("local");
        migration("R__view", "create or replace view ops.v as select 'new' as release");
        Future<Outcome> holder = deployHeldAtSeed();

        Future<?> waiter = background(() -> new Deployer(behind, waiting -> proceed.countDown()).migrate());

        assertThat(waiter)
                .failsWithin(60, SECONDS)
                .withThrowableThat()
                .withMessageContainingAll("[checkout-behind]", "V2__seed.sql");
        assertThat(holder.get().exit()).isZero();
        assertThat(column("select release from ops.v")).containsExactly("new");
    }

    /** Starts a deploy, and returns while it is inside V2, which goes on at {@link #proceed}. */
    private Future<Outcome> deployHeldAtSeed() throws Exception {
        migration("V2__seed", SEED);
        watch(statement -> {
            if (statement.equals(SEED) && reached.getCount() > 0) {
                reached.countDown();
                proceed.await();
            }
        });
        Future<Outcome> deploy = background(() -> Outcome.firn(folder, "migrate"));
        reached.await();
        return deploy;
    }

    private static <T> Future<T> background(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> {
            Thread thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
        });
    }

    @Test
    void statementOfADeployThatLostTheLockIsCancelledByTheNext() throws Exception {
        deploy("V1__pipeline", PIPELINE);
        migration(
                "V2__slow",
                "execute immediate $$ begin insert into ops.merged values (0); call system$wait(100); " + SEED
                        + "; end $$");
        Future<Outcome> stuck = background(() -> Outcome.firn(folder, "migrate"));
        while (column("select n from ops.merged").isEmpty()) {
            Thread.sleep(20);
        }
        succeeds("unlock");

        migration("V2__slow", "select 1");
        assertThat(firn("migrate").err()).contains("Cancelled whatever still ran in session");

        assertThat(stuck.get(20, SECONDS).err()).contains("SQL execution canceled");
        assertThat(column("select n from ops.landed")).isEmpty();
    }

    @Test
    void deployThatEndedLeavesNoSessionToCancel() throws IOException {
        migration("V1__fails", "select nothing from nowhere");
        stops("migrate");
        succeeds("repair");
        assertThat(deploy("V1__fails", "select 1") + deploy("V2__next", "select 2"))
                .doesNotContain("ancel");
    }
}
