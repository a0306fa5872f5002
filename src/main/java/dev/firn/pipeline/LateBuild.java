package dev.firn.pipeline;

import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Task;
import dev.firn.warehouse.Tasks;
import dev.firn.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A table in {@code ops.builds} that has not caught up with Silver. Its check returns no rows meanwhile, whatever the
 * table holds.
 *
 * @param behindFor empty if no build of it is on record
 */
public record LateBuild(Name table, Standing standing, Optional<Duration> behindFor) {
    /** Whether waiting will mend it. */
    public enum Standing {
        /** Its task has yet to run. */
        DUE,
        OVERDUE,
        /** Its stream is younger than changes that it has not seen. */
        CHANGES_LOST
    }

    /** None in a project that builds no table by a task, and so has no {@code ops.builds}. */
    public static List<LateBuild> find(Warehouse warehouse, Deadlines deadlines) {
        return warehouse.queryIfExists("""
                        select builds.* from ops.builds as builds
                        where table_name not in (select table_name from ops.current_builds) order by table_name\
                        """).stream()
                .map(row -> of(warehouse, deadlines, row))
                .toList();
    }

    /** When Silver first changed after this time, as far as the ledgers know. */
    public static Optional<Instant> firstChangeAfter(Warehouse warehouse, Instant time) {
        String after = Quoting.literal(time.toString().replace("Z", "")) + "::timestamp_ntz";
        return warehouse.queryOne("""
                        select min(changed_at) as changed_at from (
                            select merged_at as changed_at from ops.merged_files
                            union all select corrected_at from ops.corrections
                        ) as moments where changed_at > %s\
                        """.formatted(after)).optionalInstant("changed_at");
    }

    private static LateBuild of(Warehouse warehouse, Deadlines deadlines, Row row) {
        Name table = Name.parse(row.text("table_name"));
        Optional<Instant> since = row.optionalInstant("built_at").flatMap(built -> firstChangeAfter(warehouse, built));
        return new LateBuild(
                table,
                since.map(time -> standing(warehouse, deadlines, row, time)).orElse(Standing.DUE),
                since.map(time -> Duration.between(time, deadlines.now())));
    }

    private static Standing standing(Warehouse warehouse, Deadlines deadlines, Row row, Instant since) {
        Optional<Name> stream = row.optionalText("stream_name").map(Name::parse);
        if (stream.isPresent()) {
            Optional<Row> shown = warehouse
                    .query("show streams in schema " + stream.get().parent().sql())
                    .stream()
                    .filter(each -> each.text("name").equals(stream.get().last()) && !each.isTrue("stale"))
                    .findFirst();
            if (shown.map(each -> each.instant("created_on").isAfter(since)).orElse(true)) {
                return Standing.CHANGES_LOST;
            }
            if (warehouse
                    .query("select 1 from " + stream.get().sql() + " limit 1")
                    .isEmpty()) {
                return Standing.DUE;
            }
        }
        Optional<Name> builder = row.optionalText("task_name").map(Name::parse);
        Optional<Task> root = Graph.of(Tasks.list(warehouse, List.of())).stream()
                .filter(graph -> graph.members().stream().anyMatch(task -> builder.equals(Optional.of(task.name()))))
                .map(Graph::root)
                .findFirst();
        return deadlines.isOverdue(since, root) ? Standing.OVERDUE : Standing.DUE;
    }

    Name check() {
        return Name.of("OPS", "CHECK_" + table.last());
    }

    /** What is the matter, as a sentence. */
    public String cause() {
        if (standing == Standing.CHANGES_LOST) {
            return "%s has missed changes: its stream was dropped, replaced or went stale before they were read."
                    .formatted(table.display());
        }
        return "%s has not been built since Silver changed%s."
                .formatted(
                        table.display(),
                        behindFor
                                .map(time -> ", " + Durations.describe(time) + " ago")
                                .orElse(""));
    }

    /** The command that catches it up. */
    public String command() {
        return standing == Standing.CHANGES_LOST ? "reprocess" : "run";
    }
}
