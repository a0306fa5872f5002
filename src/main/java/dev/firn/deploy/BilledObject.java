package dev.firn.deploy;

import dev.firn.project.DeploySettings;
import dev.firn.sql.Name;
import dev.firn.warehouse.DynamicTables;
import dev.firn.warehouse.Pipes;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Something other than a task that spends credits by itself. */
record BilledObject(Sort sort, Name name) {
    /** The stored names are these, in lower case. */
    enum Sort {
        ALERT("alter alert if exists %s suspend", "alter alert if exists %s resume"),
        PIPE(
                "alter pipe if exists %s set pipe_execution_paused = true",
                "alter pipe if exists %s set pipe_execution_paused = false"),
        DYNAMIC_TABLE("alter dynamic table if exists %s suspend", "alter dynamic table if exists %s resume"),
        CLUSTERING("alter table if exists %s suspend recluster", "alter table if exists %s resume recluster");

        private final String stop;
        private final String start;

        Sort(String stop, String start) {
            this.stop = stop;
            this.start = start;
        }
    }

    /** Those that are at work now, and can be stopped without loss. */
    static List<BilledObject> active(Warehouse warehouse, DeploySettings settings) {
        List<BilledObject> found = new ArrayList<>();
        warehouse.show("alerts").stream()
                .filter(row -> row.text("state").equalsIgnoreCase("started"))
                .forEach(row -> found.add(new BilledObject(Sort.ALERT, row.objectName())));
        Pipes.states(warehouse, settings).forEach((name, state) -> {
            if (state.equals("RUNNING")) {
                found.add(new BilledObject(Sort.PIPE, name));
            }
        });
        List<DynamicTables.DynamicTable> tables = DynamicTables.list(warehouse, settings.schemas());
        Set<Name> kept = DynamicTables.keptRunning(tables);
        tables.stream()
                .filter(table -> !table.suspended() && !kept.contains(table.name()))
                .forEach(table -> found.add(new BilledObject(Sort.DYNAMIC_TABLE, table.name())));
        warehouse.show("tables").stream()
                .filter(row -> row.optionalText("automatic_clustering").equals(Optional.of("ON")))
                .filter(row -> !row.text("is_dynamic").equals("Y"))
                .forEach(row -> found.add(new BilledObject(Sort.CLUSTERING, row.objectName())));
        return found.stream().filter(billed -> settings.covers(billed.name)).toList();
    }

    String statement(boolean starts) {
        return (starts ? sort.start : sort.stop).formatted(name.sql());
    }

    @Override
    public String toString() {
        return (sort == Sort.CLUSTERING
                        ? "the clustering of"
                        : sort.name().toLowerCase(Locale.ROOT).replace('_', ' ')) + " " + name.display();
    }
}
