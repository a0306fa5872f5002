package dev.firn.clone;

import dev.firn.sql.Name;
import dev.firn.warehouse.DynamicTables;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Takes from a clone whatever would reach outside it or run by itself. A cloned pipe, once resumed, loads the source's
 * table, and an external stage is still the source's bucket. Only the dynamic tables that would lose their place
 * go on refreshing.
 */
public final class Isolation {
    private Isolation() {}

    /** For a new clone, and after each deploy to one. */
    public static void restore(Warehouse clone, Consumer<String> progress) {
        drop(clone, "pipe", row -> true, progress);
        drop(clone, "alert", row -> true, progress);
        drop(clone, "stage", row -> row.text("type").equalsIgnoreCase("EXTERNAL"), progress);
        List<DynamicTables.DynamicTable> tables = DynamicTables.list(clone, List.of());
        Set<Name> kept = DynamicTables.keptRunning(tables);
        for (DynamicTables.DynamicTable table : tables) {
            boolean runs = kept.contains(table.name());
            if (runs == table.suspended()) {
                clone.execute("alter dynamic table " + table.name().sql() + (runs ? " resume" : " suspend"));
            }
        }
    }

    private static void drop(Warehouse clone, String kind, Predicate<Row> chosen, Consumer<String> progress) {
        for (Row row : clone.show(kind + "s")) {
            if (chosen.test(row)) {
                Name name = row.objectName();
                clone.execute("drop %s %s.%s".formatted(kind, clone.database().sql(), name.sql()));
                progress.accept("Dropped the %s %s from the clone".formatted(kind, name.display()));
            }
        }
    }
}
