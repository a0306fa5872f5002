package dev.firn.deploy;

import dev.firn.project.Migration;
import dev.firn.sql.Name;
import dev.firn.warehouse.DynamicTables;
import dev.firn.warehouse.DynamicTables.DynamicTable;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Refreshes the dynamic tables that a deploy affects. CREATE OR ALTER does not, so readers would see old rows, and a
 * table that the deploy broke would fail later with nobody watching.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/dynamic-tables/modify">Modifying dynamic tables</a>
 */
final class Refreshes {
    private Refreshes() {}

    /** Something that reads other objects: a view, a function or a dynamic table. */
    private record Reader(Changes itself, List<Name> mentions) {}

    /**
     * Resumes the tables that errors suspended, and refreshes those and the affected ones, upstream first.
     *
     * @param files every migration, from which the views and functions between a table and its sources are known
     * @return what Snowflake said about each table that would not refresh
     */
    static Map<Name, String> run(Warehouse warehouse, Target target, Changes changes, List<Migration> files) {
        List<DynamicTable> tables =
                DynamicTables.list(warehouse, target.settings().schemas());
        Set<Name> onPurpose = DynamicTables.suspendedOnPurpose(warehouse, tables);
        Map<DynamicTable, List<Name>> mentions = new LinkedHashMap<>();
        tables.forEach(table -> mentions.put(table, new Outline(table.definition()).names()));
        Changes affected = tables.isEmpty() ? changes : spread(changes, readers(files, mentions));
        Map<Name, String> failures = new LinkedHashMap<>();
        for (DynamicTable table : upstreamFirst(mentions)) {
            Name name = table.name();
            boolean revives = table.suspended() && !onPurpose.contains(name);
            if (!revives && !affected.touchAny(List.of(name))) {
                continue;
            }
            if (table.suspended() && !revives) {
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
                if (e.isConnectionFailure()) {
                    throw e;
                }
                failures.put(name, String.valueOf(e.getMessage()));
            }
        }
        return failures;
    }

    private static List<Reader> readers(List<Migration> files, Map<DynamicTable, List<Name>> tables) {
        List<Reader> readers = new ArrayList<>();
        files.stream()
                .flatMap(file -> file.statements().stream())
                .map(statement -> new Outline(statement.text()))
                .filter(Outline::definesViewOrFunction)
                .forEach(outline -> readers.add(new Reader(outline.changes(), outline.names())));
        tables.forEach((table, names) -> readers.add(new Reader(new Changes(List.of(table.name()), false), names)));
        return readers;
    }

    private static Changes spread(Changes changes, List<Reader> readers) {
        Changes affected = changes;
        Changes known;
        do {
            known = affected;
            for (Reader reader : readers) {
                affected = affected.touchAny(reader.mentions()) ? affected.and(reader.itself()) : affected;
            }
        } while (!affected.equals(known));
        return affected;
    }

    private static List<DynamicTable> upstreamFirst(Map<DynamicTable, List<Name>> mentions) {
        List<DynamicTable> order = new ArrayList<>();
        Set<DynamicTable> visited = new HashSet<>();
        mentions.keySet().forEach(table -> visit(table, mentions, visited, order));
        return order;
    }

    private static void visit(
            DynamicTable table,
            Map<DynamicTable, List<Name>> mentions,
            Set<DynamicTable> visited,
            List<DynamicTable> order) {
        if (visited.add(table)) {
            List<Name> sources = mentions.getOrDefault(table, List.of());
            mentions.keySet().stream()
                    .filter(other -> sources.stream().anyMatch(source -> Changes.mayMeanTheSame(source, other.name())))
                    .forEach(upstream -> visit(upstream, mentions, visited, order));
            order.add(table);
        }
    }
}
