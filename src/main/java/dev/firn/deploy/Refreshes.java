package dev.firn.deploy;

import dev.firn.project.Migration;
import dev.firn.sql.Name;
import dev.firn.warehouse.DynamicTables;
import dev.firn.warehouse.DynamicTables.DynamicTable;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Refreshes the dynamic tables that a deploy affects. CREATE OR ALTER does not, so readers would see old rows, and a
 * table that the deploy broke would fail later with nobody watching.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/dynamic-tables/modify">Modifying dynamic tables</a>
 */
final class Refreshes {
    private Refreshes() {}

    /**
     * Resumes the tables that errors suspended, and refreshes those and the affected ones, upstream first.
     *
     * @return what Snowflake said about each table that would not refresh
     */
    static Map<Name, String> run(Warehouse warehouse, Target target, Changes changes, List<Migration> files) {
        List<DynamicTable> tables =
                DynamicTables.list(warehouse, target.settings().schemas());
        Set<Name> onPurpose = DynamicTables.suspendedOnPurpose(warehouse, tables);
        Set<Name> failing = tables.stream()
                .filter(table -> table.suspended() && !onPurpose.contains(table.name()))
                .map(DynamicTable::name)
                .collect(Collectors.toSet());
        RefreshChoice choice = new RefreshChoice(
                tables.stream().collect(Collectors.toMap(DynamicTable::name, DynamicTable::definition)), files);
        Map<Name, String> failures = new LinkedHashMap<>();
        for (Name name : choice.after(changes, failing)) {
            boolean revives = failing.contains(name);
            if (onPurpose.contains(name)) {
                target.progress().accept(name.display() + " was suspended on purpose and is not refreshed.");
                continue;
            }
            try {
                if (revives) {
                    warehouse.execute("alter dynamic table " + name.sql() + " resume");
                }
                warehouse.execute("alter dynamic table " + name.sql() + " refresh");
                target.progress().accept((revives ? "Resumed and refreshed " : "Refreshed ") + name.display());
            } catch (WarehouseException e) {
                e.rethrowIfUnreachable();
                failures.put(name, String.valueOf(e.getMessage()));
            }
        }
        return failures;
    }
}
