package dev.firn.pipeline.status;

import dev.firn.pipeline.Graph;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One task.
 *
 * @param state {@code started} or {@code suspended}
 * @param activity {@code idle}, {@code running}, {@code failing}, {@code stuck} or {@code paused}
 * @param lastSuccess within the days that Snowflake keeps history for
 */
public record TaskStatus(
        String name,
        String root,
        String state,
        String activity,
        Optional<String> schedule,
        Optional<Instant> lastSuccess,
        long failuresLastDay,
        Optional<String> error) {

    static List<TaskStatus> read(Inspection inspection, List<Graph> graphs, boolean isHeldByDeploy) {
        if (graphs.isEmpty() && Graph.areDefinedBy(inspection.environment())) {
            inspection.report(
                    "no-tasks",
                    "tasks",
                    "No task can be seen: none is deployed, or the role may not monitor them.",
                    "Run %s, or use a role with MONITOR on the tasks.".formatted(inspection.command("migrate")));
        }
        return graphs.stream()
                .flatMap(graph -> new GraphHealth(inspection, graph).inspect(isHeldByDeploy).stream())
                .toList();
    }
}
