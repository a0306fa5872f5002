package dev.firn.doctor;

import dev.firn.pipeline.Graph;
import dev.firn.pipeline.GraphRun;
import dev.firn.pipeline.RunReport.Step;
import dev.firn.sql.Name;
import dev.firn.warehouse.Task;
import dev.firn.warehouse.Tasks;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** What deploys and {@code firn run} assume of tasks. */
final class TaskProbes {
    private static final String RUNS = "task-runs";
    private static final Duration LIMIT = Duration.ofMinutes(3);
    private static final String ON = " warehouse = {warehouse} ";

    /** A started root whose runs are skipped, so that it costs nothing even if it is left behind. */
    private static final String IDLE = ON + "schedule = '1440 MINUTES' when 1 = 0 as select 1;";

    private final Checklist list;
    private final Bench bench;

    TaskProbes(Checklist list, Bench bench) {
        this.list = list;
        this.bench = bench;
    }

    void run() {
        list.require(
                        RUNS,
                        "A task runs, and its history tells a requested run from a scheduled one.",
                        "Every task, and `firn run`")
                .after(Bench.SCHEMA)
                .mendedBy("grant execute task on account to role " + SessionProbes.role(bench.environment()) + ";")
                .tryBy(() -> Answer.expecting("SUCCEEDED", outcome("create task plain" + ON + "as select 1", "PLAIN")));
        definitions();
        list.note(
                        "suspended-middle",
                        "Nothing runs below a suspended task.",
                        "What `firn run` and `firn status` say of such a task's children")
                .after(RUNS)
                .tryBy(() -> {
                    outcome(
                            "create table marks (n int); create task head" + ON + "as select 1; create task middle" + ON
                                    + "after head as select 1;" + "create task foot" + ON
                                    + "after middle as insert into {schema}.marks values (1); alter task foot resume",
                            "HEAD");
                    return Answer.expecting("0", bench.run("select count(*) from marks"));
                });
        list.require(
                        "failed-task-rolls-back",
                        "When a task's procedure fails, its transaction is undone and the stream keeps its rows.",
                        "No row being lost to a failed run")
                .after(RUNS)
                .tryBy(this::failedRun);
        list.note(
                        "immediate-body",
                        "EXECUTE IMMEDIATE works as a task's body, and its names resolve in the task's schema.",
                        "Tasks of your own that are written so")
                .after(RUNS)
                .tryBy(() -> Answer.expecting(
                        "SUCCEEDED",
                        outcome(
                                "create table found (n int); create task wrapped" + ON
                                        + "as execute immediate $$ begin insert into found values (1); end; $$",
                                "WRAPPED")));
        list.note(
                        "execute-await",
                        "EXECUTE TASK takes AWAIT.",
                        "Scripts of your own. `firn run` reads the history instead")
                .after(RUNS)
                .tryBy(bench.accept("execute task plain await"));
        list.require(
                        "run-shows-in-time",
                        "A run in flight shows in CURRENT_TASK_GRAPHS within one poll.",
                        "A deploy's wait for runs in flight")
                .after(RUNS)
                .otherwise("Raise poll_milliseconds in " + bench.environment().fileName() + ".")
                .tryBy(this::runInFlight);
        bench.environment()
                .placeholder("operator_role")
                .ifPresent(operator -> list.require(
                                "operator-sees-runs",
                                "The operator sees the runs of tasks that it does not own.",
                                "`firn pause`, `firn run` and `firn status` as the operator")
                        .after(RUNS, "role-" + operator.toLowerCase(Locale.ROOT))
                        .mendedBy(
                                "grant usage on database %1$s to role %3$s; grant usage on warehouse %2$s to role %3$s; grant monitor execution on account to role %3$s;"
                                        .formatted(
                                                SessionProbes.setting(bench.environment(), "db"),
                                                SessionProbes.setting(bench.environment(), "warehouse"),
                                                operator))
                        .tryBy(() -> seenBy(operator)));
    }

    private void definitions() {
        list.note(
                        "replace-cuts-links",
                        "Replacing a task cuts its children's links.",
                        "Nothing: a deploy reads the links back, and fails only if one is cut")
                .after(Bench.SCHEMA)
                .tryBy(() -> {
                    bench.run("create task elder" + ON + "as select 1; create task younger" + ON
                            + "after elder as select 1;" + "create or replace task elder" + ON + "as select 2");
                    return Answer.holdsIf(
                            tasks().stream().anyMatch(task -> task.name().last().equals("YOUNGER") && task.isRoot()),
                            "The link was kept.");
                });
        list.note(
                        "started-graph-is-fixed",
                        "A task cannot be added under a started root.",
                        "Nothing: a deploy suspends the roots first")
                .after(RUNS)
                .tryBy(() -> {
                    bench.run("create task started" + IDLE + "alter task started resume");
                    return Answer.holdsIf(
                            bench.refuses("create task added" + ON + "after started as select 1"), "It was accepted.");
                });
    }

    private Answer failedRun() {
        String ended = outcome("""
                create table arrivals (n int);
                create table taken (n int);
                create stream waiting on table arrivals;
                insert into arrivals values (1);
                create procedure half_way() returns varchar language sql execute as owner as $$
                declare
                    stopped exception (-20001, 'Stopped on purpose');
                begin
                    begin transaction;
                    insert into taken select n from waiting;
                    raise stopped;
                exception
                    when other then
                        rollback;
                        raise;
                end;
                $$;
                create task failing warehouse = {warehouse} as call {schema}.half_way()""", "FAILING");
        return Answer.expecting(
                "FAILED 0,1",
                ended + " "
                        + bench.run(
                                "select (select count(*) from taken) as kept, (select count(*) from waiting) as unread"));
    }

    private Answer runInFlight() {
        Duration length = bench.poll().multipliedBy(8).plusSeconds(1);
        Name task = bench.schema().child("SLOW");
        bench.run("create task slow" + ON + "as call system$wait(" + length.toMillis()
                + ", 'MILLISECONDS'); execute task slow");
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (isScheduled(task) && System.nanoTime() < deadline) {
            bench.pause(bench.poll());
        }
        for (int look = 0; look < 2; look++) {
            if (Tasks.executingOrDueRoots(bench.warehouse()).contains(task)) {
                return Answer.HOLDS;
            }
            bench.pause(bench.poll());
        }
        return Tasks.history(bench.warehouse(), task, LIMIT.multipliedBy(2)).stream()
                        .anyMatch(run -> run.state().equals("EXECUTING"))
                ? Answer.differs("Two looks missed a run that the history showed as executing.")
                : Answer.notTried("The run was never seen in flight.");
    }

    private boolean isScheduled(Name task) {
        return Tasks.history(bench.warehouse(), task, LIMIT.multipliedBy(2)).stream()
                .allMatch(run -> run.state().equals("SCHEDULED"));
    }

    private Answer seenBy(String operator) {
        bench.run("create task watched" + IDLE
                + "alter task watched resume; grant monitor, operate on all tasks in schema {schema} to role "
                + operator);
        Warehouse other;
        try {
            other = Warehouse.connect(bench.environment().asRole(operator));
        } catch (WarehouseException refused) {
            return Answer.notTried("This user cannot sign in as " + operator + ".");
        }
        try (other) {
            if (other.queryOne("select current_database() as name")
                    .optionalText("name")
                    .isEmpty()) {
                return Answer.differs("It cannot use the database.");
            }
            boolean seesPast = !Tasks.history(other, bench.schema().child("PLAIN"), Duration.ofHours(1))
                    .isEmpty();
            boolean seesNext = !other.query(
                            "select state from table(information_schema.current_task_graphs(root_task_name => 'WATCHED')) where schema_name = ?",
                            bench.schema().last())
                    .isEmpty();
            return Answer.holdsIf(
                    seesPast && seesNext, (seesPast ? "CURRENT_TASK_GRAPHS" : "TASK_HISTORY") + " shows it nothing.");
        }
    }

    /** Runs the script, then a root's graph as {@code firn run} does. Gives the root's outcome. */
    private String outcome(String script, String root) {
        bench.run(script);
        Graph graph = Graph.of(tasks()).stream()
                .filter(found -> found.root().name().last().equals(root))
                .findFirst()
                .orElseThrow();
        List<Step> steps = GraphRun.start(bench.warehouse(), graph).await(bench.poll(), LIMIT);
        return steps.get(0).outcome().name();
    }

    private List<Task> tasks() {
        return Tasks.list(bench.warehouse(), List.of(bench.schema().last()));
    }
}
