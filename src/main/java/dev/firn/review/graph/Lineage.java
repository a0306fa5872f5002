package dev.firn.review.graph;

import dev.firn.review.model.Checkout;
import dev.firn.review.model.FeedRoute;
import dev.firn.review.report.Picture;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.Usage;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Position;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Trees;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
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

    private final Schema schema;
    private final Predicate<DatabaseObject> isShown;
    private final Predicate<Id> isShownIfUnknown;
    private final Set<Edge> edges = new LinkedHashSet<>();

    /** What an arrow means. */
    private enum Link {
        ROWS(""),
        LOAD("firn load"),
        /** No rows: one task runs after the other. */
        AFTER("then"),
        /** The CREATE TABLE AS or CLONE of a migration. */
        ONCE("copied once");

        private final String label;

        Link(String label) {
            this.label = label;
        }
    }

    private record Edge(Id from, Id to, Link link) {}

    private Lineage(Checkout checkout, boolean showsBookkeeping) {
        this.schema = checkout.objects();
        this.isShown = object -> DRAWN.contains(object.kind()) && (showsBookkeeping || !checkout.isBookkeeping(object));
        Set<Id> temporary = schema.objects().stream()
                .flatMap(code -> Trees.find(code.body().orElse(null), Create.class).stream()
                        .filter(create -> create.modifiers().contains("TEMPORARY"))
                        .map(create -> code.namespace().id(create.kind(), create.name())))
                .collect(Collectors.toSet());
        this.isShownIfUnknown = id -> !temporary.contains(id)
                && !id.name().parent().last().equals("INFORMATION_SCHEMA")
                && (showsBookkeeping
                        || !checkout.setup().followsLayout()
                        || !id.name().parent().equals(checkout.home().schema()));
        FeedRoute.in(schema).forEach(route -> add(route.stage(), route.rawTable(), Link.LOAD));
        nodes().forEach(this::connect);
    }

    /** Without the tables and views in the schema of Flyway's history, where ledgers, work tables and checks live. */
    public static Lineage ofPipeline(Checkout checkout) {
        return new Lineage(checkout, false);
    }

    public static Lineage ofEverything(Checkout checkout) {
        return new Lineage(checkout, true);
    }

    /** Marks the changed objects, with them the tasks and views whose code changed, and whatever lies downstream. */
    public Picture ofChange(Map<Id, Set<String>> changed) {
        Set<Id> affected = Downstream.of(schema, changed).stream()
                .map(each -> each.object().id())
                .collect(Collectors.toSet());
        return picture(id -> {
            boolean runsChangedCode = schema.find(id).stream()
                    .flatMap(node -> schema.reach(node).stream())
                    .anyMatch(part -> part.isRoutine() && changed.containsKey(part.id()));
            return changed.containsKey(id) || runsChangedCode
                    ? Picture.Mark.CHANGED
                    : affected.contains(id) ? Picture.Mark.AFFECTED : Picture.Mark.NONE;
        });
    }

    /** A table or a stage that no migration creates is drawn too if rows pass through it, as a task may make it. */
    public Picture picture(Function<Id, Picture.Mark> marks) {
        List<Id> ids = Stream.concat(
                        nodes().stream().map(DatabaseObject::id),
                        edges.stream().flatMap(edge -> Stream.of(edge.from(), edge.to())))
                .distinct()
                .toList();
        return new Picture(
                ids.stream()
                        .map(id -> new Picture.Box(
                                id.toString(),
                                schema.find(id).map(DatabaseObject::kindWords).orElse(Names.words(id.family())),
                                marks.apply(id)))
                        .toList(),
                edges.stream()
                        .map(edge -> new Picture.Arrow(
                                ids.indexOf(edge.from()),
                                ids.indexOf(edge.to()),
                                edge.link().label,
                                edge.link() == Link.AFTER || edge.link() == Link.ONCE))
                        .toList());
    }

    private List<DatabaseObject> nodes() {
        return schema.objects().stream().filter(isShown).toList();
    }

    private void connect(DatabaseObject node) {
        Set<Id> inputs = new LinkedHashSet<>();
        Set<Id> outputs = new LinkedHashSet<>();
        collect(node, inputs, outputs, new HashSet<>());
        // A MERGE reads its own target, which would only add a loop.
        inputs.removeAll(outputs);
        // A table that it also reads through a view or a stream is upstream in the picture already.
        inputs.removeAll(inputs.stream()
                .flatMap(input -> schema.find(input).filter(isShown).stream())
                .filter(input -> input.is(ObjectKind.VIEW) || input.is(ObjectKind.STREAM))
                .flatMap(input -> schema.usage(input).inputs().stream())
                .collect(Collectors.toSet()));
        inputs.forEach(input -> add(input, node.id(), Link.ROWS));
        outputs.forEach(output -> add(node.id(), output, Link.ROWS));
        Stream.concat(node.parents().stream(), node.finalizes().stream())
                .filter(schema::has)
                .forEach(parent -> add(parent, node.id(), Link.AFTER));
        if (node.is(ObjectKind.TABLE)) {
            Stream<Id> cloned = node.create().definition() instanceof Definition.Copy copy && copy.withRows()
                    ? Stream.of(node.namespace().id(ObjectKind.TABLE, copy.source()))
                    : Stream.empty();
            Stream.concat(
                            cloned,
                            node.body().stream()
                                    .flatMap(query ->
                                            schema.usage(query, Position.START, node.namespace()).inputs().stream()))
                    .filter(source -> schema.has(source) && !source.equals(node.id()))
                    .forEach(source -> add(source, node.id(), Link.ONCE));
        }
    }

    /** Looks through routines, and through the views that are not drawn. */
    private void collect(DatabaseObject object, Set<Id> inputs, Set<Id> outputs, Set<Id> seen) {
        if (seen.add(object.id())) {
            Usage usage = schema.usage(object);
            inputs.addAll(usage.inputs());
            outputs.addAll(usage.outputs());
            usage.ids(Usage.Access.READ, Usage.Access.CONSUME, Usage.Access.CALL).stream()
                    .flatMap(id -> schema.find(id).stream())
                    .filter(used -> used.isRoutine() || (used.is(ObjectKind.VIEW) && !isShown.test(used)))
                    .forEach(used -> collect(used, inputs, outputs, seen));
        }
    }

    private void add(Id from, Id to, Link link) {
        if (Stream.of(from, to)
                .allMatch(id -> schema.find(id).map(isShown::test).orElseGet(() -> isShownIfUnknown.test(id)))) {
            edges.add(new Edge(from, to, link));
        }
    }
}
