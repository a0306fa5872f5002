package dev.firn.pipeline.status;

import dev.firn.pipeline.Graph;
import dev.firn.warehouse.Task;
import dev.firn.warehouse.Tasks;
import dev.firn.warehouse.Tasks.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells an idle task graph from a stuck one, by its members' states and histories. */
final class GraphHealth {
    /** Snowflake refuses to look back more than seven days. */
    private static final Duration HISTORY = Duration.ofDays(7).minusMinutes(5);

    private final Inspection inspection;
    private final Graph graph;
    private final Map<Task, List<Run>> histories = new HashMap<>();

    GraphHealth(Inspection inspection, Graph graph) {
        this.inspection = inspection;
        this.graph = graph;
    }

    List<TaskStatus> inspect(boolean isHeldByDeploy) {
        Task root = graph.root();
        String name = root.name().display();
        List<Run> failures =
                graph.members().stream().flatMap(task -> failure(task).stream()).toList();
        if (root.isSuspendedByErrors()) {
            inspection.report(
                    "task-auto-suspended",
                    name,
                    "It suspended itself after repeated failures. "
                            + failures.stream()
                                    .findFirst()
                                    .map(this::describe)
                                    .orElse("They are no longer the last runs in its history."),
                    "Deploy the fix, which restarts it. If nothing needs deploying, run %s."
                            .formatted(inspection.command("resume " + name)));
        } else {
            failures.forEach(run -> inspection.report(
                    "task-failing",
                    run.task().display(),
                    describe(run),
                    "Deploy the fix, then try it with %s.".formatted(inspection.command("run " + name))));
        }
        for (Task task : graph.members()) {
            if (!isHeldByDeploy && isPausedByMistake(task)) {
                inspection.report(
                        "task-suspended",
                        task.name().display(),
                        "It is suspended, so neither it nor the tasks after it run.",
                        "Run %s."
                                .formatted(inspection.command(
                                        "resume " + task.name().display())));
            }
        }
        return graph.members().stream().map(this::status).toList();
    }

    private boolean isPausedByMistake(Task task) {
        boolean isOnPurpose = task.isRoot() && inspection.environment().keepsRootsSuspended();
        return !task.started() && task.canStart() && !task.isSuspendedByErrors() && !isOnPurpose;
    }

    /** The task's last run, if it failed and the root has not since found that nothing is left to do. */
    private Optional<Run> failure(Task task) {
        return runs(task)
                .filter(run -> run.completedAt().isPresent() && !run.state().equals("CANCELLED"))
                .findFirst()
                .filter(Run::failed)
                .filter(failed -> runs(graph.root())
                        .noneMatch(run -> run.state().equals("SKIPPED")
                                && run.scheduledAt().isAfter(failed.scheduledAt())));
    }

    private String describe(Run failure) {
        return "%s failed %s: %s"
                .formatted(
                        failure.task().display(),
                        inspection.ago(failure.scheduledAt()),
                        failure.error().orElse(failure.state()));
    }

    private TaskStatus status(Task task) {
        Instant dayAgo = inspection.now().minus(Duration.ofDays(1));
        return new TaskStatus(
                task.name().display(),
                graph.root().name().display(),
                task.started() ? "started" : "suspended",
                activity(task),
                task.schedule(),
                runs(task)
                        .filter(run -> run.state().equals("SUCCEEDED"))
                        .findFirst()
                        .flatMap(Run::completedAt),
                runs(task)
                        .filter(run -> run.failed() && run.scheduledAt().isAfter(dayAgo))
                        .count(),
                failure(task).flatMap(Run::error));
    }

    private String activity(Task task) {
        if (failure(task).isPresent()) {
            return "failing";
        }
        if (runs(task).anyMatch(run -> run.state().equals("EXECUTING"))) {
            return "running";
        }
        if (graph.root().isSuspendedByErrors()) {
            return "stuck";
        }
        return task.started() && graph.root().started() ? "idle" : "paused";
    }

    /** Newest first. */
    private Stream<Run> runs(Task task) {
        return histories
                .computeIfAbsent(task, key -> Tasks.history(inspection.warehouse(), key.name(), HISTORY))
                .stream();
    }
}
