package dev.firn.pipeline;

import static java.util.stream.Collectors.joining;

import dev.firn.failure.Failure;
import dev.firn.pipeline.RunReport.Outcome;
import dev.firn.pipeline.RunReport.Step;
import dev.firn.project.DeploySettings;
import dev.firn.project.Environment;
import dev.firn.sql.Name;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.warehouse.DynamicTables;
import dev.firn.warehouse.History;
import dev.firn.warehouse.Tasks;
import dev.firn.warehouse.TimeTravel;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Does now what the schedules and target lags would do later. */
public final class Runner {
    /** Snowflake times a graph out after an hour, and one run may be ahead of ours. */
    private static final Duration WAIT_LIMIT = Duration.ofMinutes(125);

    private final Warehouse warehouse;
    private final Environment environment;
    private final DeploySettings settings;
    private final boolean isClone;
    private Consumer<String> starting = step -> {};

    public Runner(Warehouse warehouse, Environment environment) {
        this.warehouse = warehouse;
        this.environment = environment;
        this.settings = environment.deploySettings();
        this.isClone = environment.isClone();
    }

    /** Has each graph and each refresh announced as it starts. */
    public Runner announcing(Consumer<String> listener) {
        starting = listener;
        return this;
    }

    /**
     * Runs task graphs, ingestion first, then refreshes the dynamic tables. A suspended root runs too, and stays
     * suspended. A failure in one graph does not hold up the rest.
     *
     * @param roots with or without their schema; empty for all
     * @param progress told of each step when it is known
     */
    public RunReport run(List<String> roots, Consumer<Step> progress) {
        List<Step> steps = new ArrayList<>();
        Consumer<Step> record = progress.andThen(steps::add);
        List<Graph> graphs = graphs(roots);
        int erasedBefore = mergedFilesOfErased();
        for (Graph graph : graphs) {
            starting.accept("Running " + graph.root().name().display());
            GraphRun.start(warehouse, graph).await(settings.poll(), WAIT_LIMIT).forEach(record);
        }
        refreshTables(record);
        if (mergedFilesOfErased() > erasedBefore) {
            TimeTravel.purge(warehouse);
        }
        return new RunReport(List.copyOf(steps));
    }

    /** How many merged files named an erased person. Until the merge, Bronze's stream holds their rows as they came. */
    private int mergedFilesOfErased() {
        return warehouse.queryIfExists("""
                        select distinct erased.source_file
                        from ops.erased_files as erased
                        inner join ops.merged_files as merged on erased.source_file = merged.source_file\
                        """).size();
    }

    public RunReport refreshTables() {
        List<Step> steps = new ArrayList<>();
        refreshTables(steps::add);
        return new RunReport(steps);
    }

    void refreshTables(Consumer<Step> progress) {
        List<DynamicTables.DynamicTable> tables = DynamicTables.list(warehouse, settings.schemas());
        // In a clone all are suspended, so that none refreshes by itself.
        Set<Name> left = isClone ? Set.of() : DynamicTables.suspendedOnPurpose(warehouse, tables);
        for (DynamicTables.DynamicTable table : tables) {
            progress.accept(
                    left.contains(table.name())
                            ? new Step(table.name(), Outcome.NOT_RUN, "it was suspended on purpose")
                            : refresh(table.name()));
        }
    }

    private Step refresh(Name table) {
        starting.accept("Refreshing " + table.display());
        try {
            warehouse.execute("alter dynamic table " + table.sql() + " refresh");
            return new Step(table, Outcome.SUCCEEDED, "refreshed");
        } catch (WarehouseException e) {
            if (e.kind() == Failure.Kind.UNFINISHED) {
                throw e;
            }
            return new Step(table, Outcome.FAILED, String.valueOf(e.getMessage()));
        }
    }

    private List<Graph> graphs(List<String> roots) {
        List<Graph> all = Graph.of(Tasks.list(warehouse, settings.schemas()));
        if (all.isEmpty() && (Graph.areDefinedBy(environment) || !History.exists(warehouse, environment))) {
            throw Failure.notDeployed("tasks");
        }
        for (String root : roots) {
            if (all.stream().noneMatch(graph -> isNamed(graph, root))) {
                throw Failure.badInput(
                        "unknown-task",
                        "no root task is called %s.".formatted(root),
                        "Choose from: %s."
                                .formatted(all.stream()
                                        .map(graph -> graph.root().name().display())
                                        .collect(joining(", "))));
            }
        }
        return all.stream()
                .filter(graph -> roots.isEmpty() || roots.stream().anyMatch(root -> isNamed(graph, root)))
                .toList();
    }

    private static boolean isNamed(Graph graph, String text) {
        try {
            Name name = Name.parse(text);
            return graph.root().name().tail(name.size()).equals(name);
        } catch (SqlSyntaxException notAName) {
            return false;
        }
    }
}
