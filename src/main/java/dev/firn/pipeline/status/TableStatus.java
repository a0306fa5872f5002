package dev.firn.pipeline.status;

import dev.firn.pipeline.Deadlines;
import dev.firn.pipeline.Durations;
import dev.firn.pipeline.LateBuild;
import dev.firn.sql.Schedules;
import dev.firn.warehouse.DynamicTables;
import dev.firn.warehouse.DynamicTables.DynamicTable;
import dev.firn.warehouse.DynamicTables.Refresh;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One dynamic table. A target lag is a goal and not a promise, so only being far behind it is a problem.
 *
 * @param state {@code ok}, {@code failing} or {@code suspended}
 * @param lagSeconds the age of its rows; empty before the first refresh
 */
public record TableStatus(
        String name, String state, Optional<Long> lagSeconds, String targetLag, Optional<String> error) {

    static List<TableStatus> read(Inspection inspection) {
        List<String> schemas = inspection.environment().deploySettings().schemas();
        List<DynamicTable> tables = DynamicTables.list(inspection.warehouse(), schemas);
        // A DOWNSTREAM table may be as old as its slowest reader allows.
        Duration longest = tables.stream()
                .flatMap(table -> Schedules.lag(table.targetLag()).stream())
                .max(Duration::compareTo)
                .orElse(Duration.ZERO);
        return tables.stream()
                .map(table ->
                        read(inspection, table, Schedules.lag(table.targetLag()).orElse(longest)))
                .toList();
    }

    private static TableStatus read(Inspection inspection, DynamicTable table, Duration lag) {
        String name = table.name().display();
        Optional<String> error = DynamicTables.history(inspection.warehouse(), table.name()).stream()
                .filter(refresh -> refresh.failed() || refresh.state().equals("SUCCEEDED"))
                .findFirst()
                .filter(Refresh::failed)
                .map(refresh -> refresh.message().orElse(refresh.state()));
        if (error.isPresent()) {
            inspection.report(
                    "refresh-failing",
                    name,
                    (table.suspended() ? "It is suspended, and its" : "Its") + " last refresh failed: " + error.get()
                            + deadline(inspection, table),
                    "Deploy a definition that fits its sources. The deploy resumes and refreshes it.");
        } else if (table.suspended() && !inspection.environment().isClone()) {
            inspection.report(
                    "table-suspended",
                    name,
                    "It is suspended, so its rows grow older." + deadline(inspection, table),
                    "Run %s.".formatted(inspection.command("sql 'alter dynamic table " + name + " resume'")));
        } else {
            table.dataTimestamp()
                    .filter(time -> isOverdue(inspection, time, lag))
                    .ifPresent(time -> inspection.report(
                            "table-overdue",
                            name,
                            "Its rows are from %s, and its target lag is %s."
                                    .formatted(inspection.ago(time), table.targetLag()),
                            "Run %s, and find out why it does not refresh by itself."
                                    .formatted(inspection.command("run"))));
        }
        return new TableStatus(
                name,
                table.suspended() ? "suspended" : error.isPresent() ? "failing" : "ok",
                table.dataTimestamp()
                        .map(time -> Math.max(0, inspection.since(time).toSeconds())),
                table.targetLag(),
                error);
    }

    /** Where Silver keeps a ledger, old rows are behind only from its next change. */
    private static boolean isOverdue(Inspection inspection, Instant refreshed, Duration lag) {
        Deadlines deadlines = inspection.deadlines();
        return deadlines.isOverdue(refreshed.plus(lag))
                && (inspection
                                .warehouse()
                                .queryIfExists("select feed from ops.feeds")
                                .isEmpty()
                        || LateBuild.firstChangeAfter(inspection.warehouse(), refreshed)
                                .filter(changed -> deadlines.isOverdue(changed.plus(lag)))
                                .isPresent());
    }

    /**
     * Unlike a stream, such a table is not documented to extend its source's retention.
     *
     * @see <a href="https://docs.snowflake.com/en/user-guide/dynamic-tables/custom-incrementalization#usage-notes">Usage notes</a>
     */
    private static String deadline(Inspection inspection, DynamicTable table) {
        if (!table.isCustomIncremental()) {
            return "";
        }
        Duration retention = inspection.environment().retention();
        return table.dataTimestamp()
                .map(time -> retention.minus(inspection.since(time)))
                .map(left -> left.isNegative()
                        ? " Its source's retention has passed, so see \"A dynamic table does not refresh\" in `firn docs runbook`."
                        : " Unless it refreshes within %s, it loses its place in its source."
                                .formatted(Durations.describe(left)))
                .orElse("");
    }
}
