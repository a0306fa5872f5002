package dev.firn.pipeline;

import dev.firn.failure.Failure;
import dev.firn.pipeline.RunReport.Outcome;
import dev.firn.pipeline.RunReport.Step;
import dev.firn.sql.Name;
import dev.firn.warehouse.Locks;
import dev.firn.warehouse.Task;
import dev.firn.warehouse.Tasks;
import dev.firn.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One pass through a task graph. EXECUTE TASK returns before the pass begins, and its AWAIT form fails beside a
 * scheduled run, so the outcome is read from the history.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/execute-task">EXECUTE TASK</a>
 */
public final class GraphRun {
    private static final Duration HISTORY_MARGIN = Duration.ofSeconds(10);

    private static final long MAX_PAUSE_MILLIS = 5000;
    private static final Duration LOCK_LOOKS = Duration.ofSeconds(5);

    private final Warehouse warehouse;
    private final Graph graph;
    private final Instant requestedAt;
    private final long startNanos = System.nanoTime();

    private GraphRun(Warehouse warehouse, Graph graph) {
        this.warehouse = warehouse;
        this.graph = graph;
        this.requestedAt = warehouse.now().truncatedTo(ChronoUnit.MILLIS);
    }

    public static GraphRun start(Warehouse warehouse, Graph graph) {
        GraphRun run = new GraphRun(warehouse, graph);
        warehouse.execute("execute task " + graph.root().name().sql());
        return run;
    }

    /** A step for each member, once all have ended. */
    public List<Step> await(Duration poll, Duration limit) {
        Duration nextLook = LOCK_LOOKS;
        while (elapsed().compareTo(limit) < 0) {
            Optional<List<Step>> steps = steps();
            if (steps.isPresent()) {
                return steps.get();
            }
            if (elapsed().compareTo(nextLook) >= 0) {
                Locks.giveUpIfHeldSince(warehouse, requestedAt);
                nextLook = elapsed().plus(LOCK_LOOKS);
            }
            try {
                // The longer a run has taken, the less a quick answer matters.
                Thread.sleep(Math.max(poll.toMillis(), Math.min(elapsed().toMillis() / 50, MAX_PAUSE_MILLIS)));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                break;
            }
        }
        throw Failure.unfinished(
                "still-running",
                "%s had not ended after %s. It goes on running."
                        .formatted(graph.root().name().display(), Durations.describe(elapsed())),
                "Follow it with `firn status`.");
    }

    private Optional<List<Step>> steps() {
        // Asked before the history, so that a failed attempt is not taken for the end while its retry is due.
        if (Tasks.executingRoots(warehouse).contains(graph.root().name())) {
            return Optional.empty();
        }
        Optional<Tasks.Run> rootRun = ownRun(history(graph.root()), requestedAt);
        if (rootRun.isEmpty()) {
            return Optional.empty();
        }
        Map<Name, Step> steps = new LinkedHashMap<>();
        for (Task member : graph.members()) {
            Optional<Step> step = member.isRoot()
                    ? rootRun.map(GraphRun::step)
                    : history(member).stream()
                            .filter(run -> run.completedAt().isPresent()
                                    && run.graphRun().equals(rootRun.get().graphRun()))
                            .findFirst()
                            .map(GraphRun::step)
                            .or(() -> reasonNotToRun(member, steps)
                                    .map(reason -> new Step(member.name(), Outcome.NOT_RUN, reason)));
            if (step.isEmpty()) {
                return Optional.empty();
            }
            steps.put(member.name(), step.get());
        }
        return Optional.of(List.copyOf(steps.values()));
    }

    /**
     * The last attempt of the pass that a request started, once it has ended. The history also holds runs of the
     * schedule, among them the future one that the request replaced, and a later request can replace ours in turn.
     *
     * @param history the root's, newest first
     */
    static Optional<Tasks.Run> ownRun(List<Tasks.Run> history, Instant requestedAt) {
        return history.stream()
                .filter(run -> run.requested() && !run.scheduledAt().isBefore(requestedAt))
                .min(Comparator.comparing(GraphRun::wasCalledOff).thenComparing(Tasks.Run::scheduledAt))
                .flatMap(first -> history.stream()
                        .filter(run -> run.graphRun().equals(first.graphRun()))
                        .findFirst())
                .filter(run -> run.completedAt().isPresent());
    }

    private static boolean wasCalledOff(Tasks.Run run) {
        return run.state().equals("CANCELLED") && run.startedAt().isEmpty();
    }

    private List<Tasks.Run> history(Task task) {
        return Tasks.history(warehouse, task.name(), elapsed().plus(HISTORY_MARGIN));
    }

    /** A task that does not run leaves no row in the history. Empty if this one is still to come. */
    private Optional<String> reasonNotToRun(Task task, Map<Name, Step> earlier) {
        if (!task.started()) {
            return Optional.of("it is suspended");
        }
        boolean isFinalizer = task.finalizes().isPresent();
        return earlier.values().stream()
                .filter(step -> isFinalizer
                        ? step.name().equals(graph.root().name()) && step.outcome() == Outcome.SKIPPED
                        : task.parents().contains(step.name()) && step.outcome() != Outcome.SUCCEEDED)
                .findFirst()
                .map(step -> step.name().display() + (step.failed() ? " failed" : " did not run"));
    }

    private static Step step(Tasks.Run run) {
        return switch (run.state()) {
            case "SUCCEEDED" ->
                new Step(run.task(), Outcome.SUCCEEDED, run.returnValue().orElse("ran"));
            case "SKIPPED" -> new Step(run.task(), Outcome.SKIPPED, "nothing is waiting");
            default -> new Step(run.task(), Outcome.FAILED, run.error().orElse(run.state()));
        };
    }

    private Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - startNanos);
    }
}
