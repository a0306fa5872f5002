package dev.firn.pipeline.status;

import dev.firn.pipeline.Durations;
import dev.firn.warehouse.DynamicTables;
import dev.firn.warehouse.DynamicTables.DynamicTable;
import dev.firn.warehouse.DynamicTables.Refresh;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * One dynamic table. A target lag is a goal and not a promise, so being behind it is shown but is no problem.
 *
 * @param state {@code ok}, {@code failing} or {@code suspended}
 * @param lagSeconds the age of its rows; empty before the first refresh
 */
public record TableStatus(
        String name, String state, Optional<Long> lagSeconds, String targetLag, Optional<String> error) {

    static List<TableStatus> read(Inspection inspection) {
        List<String> schemas = inspection.environment().deploySettings().schemas();
        return DynamicTables.list(inspection.warehouse(), schemas).stream()
                .map(table -> read(inspection, table))
                .toList();
    }

    private static TableStatus read(Inspection inspection, DynamicTable table) {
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
        } else if (table.suspended()) {
            inspection.report(
                    "table-suspended",
                    name,
                    "It is suspended, so its rows grow older." + deadline(inspection, table),
                    "Run %s.".formatted(inspection.command("sql 'alter dynamic table " + name + " resume'")));
        }
        return new TableStatus(
                name,
                table.suspended() ? "suspended" : error.isPresent() ? "failing" : "ok",
                table.dataTimestamp()
                        .map(time -> Math.max(0, inspection.since(time).toSeconds())),
                table.targetLag(),
                error);
    }

    /**
     * Unlike a stream, such a table is not documented to extend its source's retention.
     *
     * @see <a href="https://docs.snowflake.com/en/user-guide/dynamic-tables/custom-incrementalization#usage-notes">Usage notes</a>
     */
    private static String deadline(Inspection inspection, DynamicTable table) {
        if (!table.refreshMode().equalsIgnoreCase("CUSTOM_INCREMENTAL")) {
            return "";
        }
        Duration retention = inspection.environment().retention();
        return table.dataTimestamp()
                .map(time -> retention.minus(inspection.since(time)))
                .map(left -> left.isNegative()
                        ? " Its source's retention has passed, so it may have to be created again."
                        : " Unless it refreshes within %s, it loses its place in its source."
                                .formatted(Durations.describe(left)))
                .orElse("");
    }
}
