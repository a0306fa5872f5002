package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.sql.Name;
import dev.firn.warehouse.Tasks;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.ClassicConfiguration;
import org.junit.jupiter.api.Test;

class TaskGraphDeployTest extends SiteTest {
    @Test
    void startsAndThenReshapesSeveralGraphsChildrenFirst() throws IOException {
        String first = deploy("V1__graphs", """
                create schema "Other.Team";
                create task "Other.Team"."my root" schedule = '9 MINUTES' as select 1;
                create task "Other.Team"."it's" after "Other.Team"."my root" as select 1;
                create task ops.root schedule = '5 MINUTES' as select 1;
                create task ops.a after ops.root as select 1;
                create task ops.b after ops.root as select 1;
                create task ops.c after ops.a, ops.b as select 1;
                create task ops.tidy finalize = ops.root as select 1;
                """);
        assertThat(first.lines().filter(line -> line.startsWith("Resumed")))
                .containsExactly(
                        "Resumed ops.tidy",
                        "Resumed ops.c",
                        "Resumed \"Other.Team\".\"it's\"",
                        "Resumed ops.a",
                        "Resumed ops.b",
                        "Resumed \"Other.Team\".\"my root\"",
                        "Resumed ops.root");

        deploy("V2__reshape", """
                drop task ops.tidy;
                create or replace task "Other.Team"."it's" after "Other.Team"."my root" as select 2;
                create task ops.d after ops.root as select 1;
                alter task ops.b remove after ops.root;
                alter task ops.b add after ops.d;
                """);

        assertThat(started())
                .containsExactly(
                        "\"Other.Team\".\"it's\"",
                        "\"Other.Team\".\"my root\"",
                        "ops.a",
                        "ops.b",
                        "ops.c",
                        "ops.d",
                        "ops.root");
    }

    @Test
    void withNothingPendingItAltersNoTaskAndAddsFewRoundTrips() throws IOException {
        deploy("V1__pipeline", PIPELINE);

        succeeds("migrate");
        List<String> ours = List.copyOf(sent);
        ClassicConfiguration bare = new Deployer(environment(), line -> {}).configuration();
        bare.getModernConfig().getFlyway().setCallbacks(List.of());
        bare.setCallbacks();
        sent.clear();
        new Flyway(bare).migrate();

        assertThat(ours).noneMatch(statement -> statement.contains("task"));
        assertThat(logins(ours) - logins(sent)).isBetween(1L, 2L);
        assertThat((ours.size() - logins(ours)) - (sent.size() - logins(sent))).isBetween(1L, 12L);
    }

    @Test
    void moreTasksCostNoMoreStatements() throws IOException {
        deploy("V1__pipeline", PIPELINE);
        deploy("V2__nothing", "select 1;");
        int withOneChild = sent.size();
        deploy(
                "V3__children",
                IntStream.range(0, 12)
                        .mapToObj(n -> "create task ops.child_" + n + " after ops.child as select 1;")
                        .collect(Collectors.joining()));

        deploy("V4__nothing", "select 1;");

        assertThat(sent).hasSize(withOneChild);
        assertThat(started()).hasSize(14);
    }

    @Test
    void whatAPersonPausedStaysPaused() throws IOException {
        deploy("V1__pipeline", PIPELINE + "create task ops.other schedule = '5 MINUTES' as select 1;");
        warehouse.execute("alter task ops.other suspend");
        succeeds("pause", "child");

        String said = deploy("V2__replace", """
                create or replace task ops.child after ops.root as select 2;
                create or replace task ops.other schedule = '6 MINUTES' as select 2;
                """);

        assertThat(started()).containsExactly("ops.root");
        assertThat(said).contains("ops.child was suspended before the deploy and stays so.");
    }

    @Test
    void rootThatSuspendedItselfRestartsWithTheNextChange() throws IOException {
        deploy("V1__pipeline", PIPELINE);
        warehouse.execute("drop table ops.merged");
        pass(301);
        succeeds("migrate");
        assertThat(started()).containsExactly("ops.child");

        deploy("V2__mend", "create table ops.merged (n number);");

        assertThat(started()).containsExactly("ops.child", "ops.root");
    }

    @Test
    void childThatLostItsParentFailsEveryDeployUntilItIsLinkedAgain() throws IOException {
        deploy("V1__pipeline", PIPELINE);
        migration("V2__replace", "create or replace task ops.root schedule = '10 MINUTES' as select 1;");

        assertThat(stops("migrate"))
                .contains("[task-orphaned]", "ops.child no longer runs after ops.root", "Still suspended: ops.root");
        assertThat(stops("migrate")).contains("ops.child");
        assertThat(started()).isEmpty();

        deploy("V3__link", "alter task ops.child add after ops.root;");
        assertThat(started()).containsExactly("ops.child", "ops.root");
    }

    @Test
    void graphThatCannotResumeFailsTheDeployAndHoldsUpNoOther() throws IOException {
        deploy("V1__pipeline", PIPELINE);
        migration("V2__twin_roots", """
                create task ops.one schedule = '5 MINUTES' as select 1;
                create task ops.two as select 1;
                create task ops.below after ops.one, ops.two as select 1;
                """);

        assertThat(stops("migrate")).contains("[resume-failed]", "could not be resumed");
        assertThat(started()).contains("ops.root").doesNotContain("ops.one");
    }

    @Test
    void settingNarrowsTheDeployToNamedSchemas() throws IOException {
        warehouse.execute("create schema theirs");
        warehouse.execute("create task theirs.job schedule = '5 MINUTES' as select 1");
        warehouse.execute("alter task theirs.job resume");
        set("task_schemas", "ops, not_there_yet");

        assertThat(deploy("V1__pipeline", PIPELINE)).contains("warning: task_schemas names not_there_yet");

        assertThat(sent).noneMatch(statement -> statement.contains("THEIRS"));
        assertThat(started()).containsExactly("ops.child", "ops.root", "theirs.job");
    }

    @Test
    void waitsForARunInFlightAndGivesUpAtTheLimit() throws IOException {
        deploy("V1__slow", """
                create table ops.events (what varchar, at timestamp_ntz);
                create task ops.root schedule = '5 MINUTES' as call system$wait(2);
                create task ops.child after ops.root as insert into ops.events select 'child ran', sysdate();
                """);
        migration("V2__change", "insert into ops.events select 'migrated', sysdate();");
        set("drain_limit_seconds", "0");
        warehouse.execute("execute task ops.root");

        assertThat(stops("migrate")).contains("[still-running]", "ops.root", "Nothing was applied");
        assertThat(started()).containsExactly("ops.child", "ops.root");

        set("drain_limit_seconds", "60");
        succeeds("migrate");
        assertThat(column("select what from ops.events order by at")).containsExactly("child ran", "migrated");
    }

    @Test
    void environmentCanKeepItsRootsSuspendedAndChangeItsMind() throws IOException {
        set("roots", "suspended");
        deploy("V1__pipeline", PIPELINE);
        assertThat(started()).containsExactly("ops.child");
        assertThat(succeeds("resume").out()).contains("keeps its roots suspended");

        warehouse.execute("insert into ops.landed values (1)");
        pass(80 * 86_400);
        warehouse.execute("execute task ops.root await");
        assertThat(column("select n from ops.merged")).containsExactly("1");

        set("roots", "started");
        succeeds("migrate");
        assertThat(started()).containsExactly("ops.child", "ops.root");
        set("roots", "suspended");
        succeeds("migrate");
        assertThat(started()).containsExactly("ops.child");
    }

    @Test
    void pauseOutlastsADeployAndResumeUndoesOnlyThePause() throws IOException {
        assertThat(stops("pause")).contains("[not-deployed]");
        deploy("V1__pipeline", PIPELINE + "create task ops.other schedule = '5 MINUTES' as select 1;");
        warehouse.execute("alter task ops.other suspend");

        assertThat(succeeds("pause").out()).isEqualToIgnoringNewLines("Suspended ops.root");
        deploy("V2__nothing", "select 1;");
        assertThat(started()).containsExactly("ops.child");

        succeeds("resume");
        assertThat(started()).containsExactly("ops.child", "ops.root");
        succeeds("resume", "ops.other");
        assertThat(started()).containsExactly("ops.child", "ops.other", "ops.root");
        assertThat(firn("resume", "ops.nope").exit()).isEqualTo(2);
    }

    private static long logins(List<String> traffic) {
        return traffic.stream().filter(WatchedDriver.LOGIN::equals).count();
    }

    @Test
    void runThatIsDueAndHasNotStartedCountsAsInFlight() throws InterruptedException {
        warehouse.execute("create task ops.due schedule = '10 SECONDS' as select 1");
        warehouse.execute("create task ops.later schedule = '1 HOURS' as select 1");
        warehouse.execute("alter task ops.due resume");
        warehouse.execute("alter task ops.later resume");
        // Moving the clock past the time would run the task.
        pass(7);
        Thread.sleep(3100);

        assertThat(Tasks.executingRoots(warehouse)).isEmpty();
        assertThat(Tasks.executingOrDueRoots(warehouse)).containsExactly(Name.of("OPS", "DUE"));
    }
}
