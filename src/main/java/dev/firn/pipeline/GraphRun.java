package dev.firn.pipeline;

import dev.firn.pipeline.RunReport.Outcome;
import dev.firn.pipeline.RunReport.Step;
import dev.firn.sql.Name;
import dev.firn.warehouse.Task;
import dev.firn.warehouse.Tasks;
import dev.firn.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
final class GraphRun {
    private static final Duration HISTORY_MARGIN = Duration.ofSeconds(10);

    private static final long MAX_PAUSE_MILLIS = 5000;

    private final Warehouse warehouse;
    private final Graph graph;
    private final Instant requestedAt;
    private final long startNanos = System.nanoTime();

    private GraphRun(Warehouse warehouse, Graph graph) {
        this.warehouse = warehouse;
        this.graph = graph;
        this.requestedAt = warehouse.now().truncatedTo(ChronoUnit.MILLIS);
    }

    static GraphRun start(Warehouse warehouse, Graph graph) {
        GraphRun run = new GraphRun(warehouse, graph);
        warehouse.execute("execute task " + graph.root().name().sql());
        return run;
    }

    /** A step for each member, once all have ended. */
    List<Step> await(Duration poll, Duration limit) {
        while (elapsed().compareTo(limit) < 0) {
            Optional<List<Step>> steps = steps();
            if (steps.isPresent()) {
                return steps.get();
            }
            try {
                // The longer a run has taken, the less a quick answer matters.
                Thread.sleep(Math.max(poll.toMillis(), Math.min(elapsed().toMillis() / 50, MAX_PAUSE_MILLIS)));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                break;
            }
        }
        throw PipelineException.unfinished(
                "%s had not ended after %s. It goes on running.\nFollow it with `firn status`."
                        .formatted(graph.root().name().display(), Durations.describe(elapsed())));
    }

    private Optional<List<Step>> steps() {
        // Asked before the history, so that a failed attempt is not taken for the end while its retry is due.
        if (Tasks.executingRoots(warehouse).contains(graph.root().name())) {
            return Optional.empty();
        }
        Optional<Tasks.Run> rootRun = endedRuns(graph.root()).stream().findFirst();
        if (rootRun.isEmpty()) {
            return Optional.empty();
        }
        Map<Name, Step> steps = new LinkedHashMap<>();
        for (Task member : graph.members()) {
            Optional<Step> step = member.isRoot()
                    ? rootRun.map(GraphRun::step)
                    : endedRuns(member).stream()
                            .filter(run -> run.graphRun().equals(rootRun.get().graphRun()))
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

    /** Since the request, newest first. */
    private List<Tasks.Run> endedRuns(Task task) {
        return Tasks.history(warehouse, task.name(), elapsed().plus(HISTORY_MARGIN)).stream()
                .filter(run ->
                        run.completedAt().isPresent() && !run.scheduledAt().isBefore(requestedAt))
                .toList();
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
