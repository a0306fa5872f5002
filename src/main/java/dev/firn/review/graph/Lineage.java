package dev.firn.review.graph;

import dev.firn.review.model.Catalog;
import dev.firn.review.model.Checkout;
import dev.firn.review.model.DatabaseObject;
import dev.firn.review.model.FeedRoute;
import dev.firn.review.model.Id;
import dev.firn.review.model.Usage;
import dev.firn.sql.ObjectKind;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stages, pipes, relations and tasks, and the ways that rows take between them. A task stands for its procedures. */
public final class Lineage {
    private static final Set<ObjectKind> DRAWN = EnumSet.of(
            ObjectKind.STAGE,
            ObjectKind.PIPE,
            ObjectKind.TABLE,
            ObjectKind.STREAM,
            ObjectKind.VIEW,
            ObjectKind.DYNAMIC_TABLE,
            ObjectKind.TASK);

    private final Catalog catalog;
    private final Predicate<DatabaseObject> isShown;
    private final Set<Edge> edges = new LinkedHashSet<>();

    /** What an arrow means. */
    enum Link {
        ROWS,
        /** Rows, copied by {@code firn load}. */
        LOAD,
        /** No rows: one task runs after the other. */
        AFTER
    }

    record Edge(Id from, Id to, Link link) {}

    private Lineage(Catalog catalog, Predicate<DatabaseObject> isShown) {
        this.catalog = catalog;
        this.isShown = isShown.and(object -> DRAWN.contains(object.kind()));
        FeedRoute.in(catalog).forEach(route -> add(route.stage(), route.rawTable(), Link.LOAD));
        nodes().forEach(this::connect);
    }

    /** Without the tables and views in the schema of Flyway's history, where ledgers, work tables and checks live. */
    public static Lineage ofPipeline(Checkout checkout) {
        return new Lineage(checkout.objects(), object -> !checkout.isBookkeeping(object));
    }

    public static Lineage ofEverything(Checkout checkout) {
        return new Lineage(checkout.objects(), object -> true);
    }

    /** A flowchart in which the changed objects stand out, and with them the tasks and views whose code changed. */
    public String mermaid(Set<Id> changed) {
        Predicate<DatabaseObject> isMarked = node -> changed.contains(node.id())
                || catalog.reach(node).stream().anyMatch(part -> part.isRoutine() && changed.contains(part.id()));
        return Mermaid.flowchart(nodes(), edges, isMarked);
    }

    private List<DatabaseObject> nodes() {
        return catalog.objects().stream().filter(isShown).toList();
    }

    private void connect(DatabaseObject node) {
        Set<Id> inputs = new LinkedHashSet<>();
        Set<Id> outputs = new LinkedHashSet<>();
        collect(node, inputs, outputs, new HashSet<>());
        // A MERGE reads its own target, which would only add a loop.
        inputs.removeAll(outputs);
        // A table that it also reads through a view or a stream is upstream in the picture already.
        inputs.removeAll(inputs.stream()
                .flatMap(input -> catalog.find(input).filter(isShown).stream())
                .filter(input -> input.is(ObjectKind.VIEW) || input.is(ObjectKind.STREAM))
                .flatMap(input -> catalog.usage(input).inputs().stream())
                .collect(Collectors.toSet()));
        inputs.forEach(input -> add(input, node.id(), Link.ROWS));
        outputs.forEach(output -> add(node.id(), output, Link.ROWS));
        Stream.concat(node.parents().stream(), node.finalizes().stream())
                .forEach(parent -> add(parent, node.id(), Link.AFTER));
    }

    /** Looks through routines, and through the views that are not drawn. */
    private void collect(DatabaseObject object, Set<Id> inputs, Set<Id> outputs, Set<Id> seen) {
        if (seen.add(object.id())) {
            Usage usage = catalog.usage(object);
            inputs.addAll(usage.inputs());
            outputs.addAll(usage.outputs());
            usage.ids(Usage.Access.READ, Usage.Access.CONSUME, Usage.Access.CALL).stream()
                    .flatMap(id -> catalog.find(id).stream())
                    .filter(used -> used.isRoutine() || (used.is(ObjectKind.VIEW) && !isShown.test(used)))
                    .forEach(used -> collect(used, inputs, outputs, seen));
        }
    }

    private void add(Id from, Id to, Link link) {
        if (Stream.of(from, to).allMatch(id -> catalog.find(id).filter(isShown).isPresent())) {
            edges.add(new Edge(from, to, link));
        }
    }
}
