package dev.firn.local.task;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Listing;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Store;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The runs in flight. Runs of one graph take turns; EXECUTE TASK returns before its run has happened. */
public final class TaskRunner {
    private static final Duration FOREVER = Duration.ofDays(365);

    private final List<GraphExecution> runs = new CopyOnWriteArrayList<>();

    /** Those executing, and those that wait for an earlier run of their graph. */
    List<GraphExecution> runs() {
        return runs;
    }

    boolean isRunning(Entry root) {
        return runs.stream().anyMatch(run -> run.root().id() == root.id());
    }

    boolean hasTurn(GraphExecution run) {
        return runs.stream()
                .filter(other -> other.root().id() == run.root().id())
                .findFirst()
                .filter(run::equals)
                .isPresent();
    }

    Result execute(Context context, Command.ExecuteTask execute) {
        context.transaction().commitBeforeDefinition();
        Entry root = context.access().require(context.require(ObjectKind.TASK, execute.task()), "OPERATE");
        TaskRules.requireOwnerMayRun(context, root);
        if (!TaskState.of(root).root()) {
            throw new EngineException(
                    91_420,
                    "22000",
                    "Execute task cannot be called on non-root task " + root.name()
                            + ". Call EXECUTE TASK on the root task of its graph instead.");
        }
        context.features().takeArrivals(context);
        GraphExecution run = new GraphExecution(context, root, "EXECUTE TASK", context.now());
        if (execute.await()) {
            return await(context, run);
        }
        context.store().announce(() -> {
            // During a run, one more is queued however many are asked for.
            if (runs.stream().filter(other -> other.root().id() == root.id()).count() < 2) {
                runs.add(run);
                Thread thread = new Thread(() -> complete(context.store(), run), "firn-task");
                thread.setDaemon(true);
                thread.start();
            }
        });
        return Result.status(Result.Kind.DDL, "Task " + root.name().last() + " is scheduled to run immediately.");
    }

    private Result await(Context context, GraphExecution run) {
        if (isRunning(run.root())) {
            throw Errors.refused("Task " + run.root().name() + " cannot start while an earlier run is active.");
        }
        runNow(context.store(), run);
        run.failure().ifPresent(failure -> {
            throw new EngineException(
                    failure.code(), "22000", "The graph of " + run.root().name() + " failed: " + failure.message());
        });
        return new Listing<GraphExecution>()
                .text("MESSAGE", done -> "Task " + done.root().name().last() + " has completed.")
                .text("GRAPH_RUN_GROUP_ID", done -> done.summary("").graph().groupId())
                .text("STATUS", done -> done.wasSkipped() ? "SKIPPED" : "SUCCEEDED")
                .of(Stream.of(run));
    }

    void runNow(Store store, GraphExecution run) {
        runs.add(run);
        complete(store, run);
    }

    private void complete(Store store, GraphExecution run) {
        try {
            store.await(() -> hasTurn(run), FOREVER);
            run.run();
        } finally {
            store.announce(() -> runs.remove(run));
        }
    }

    public void awaitAll(Store store) {
        store.await(runs::isEmpty, FOREVER);
    }
}
