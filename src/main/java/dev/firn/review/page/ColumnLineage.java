package dev.firn.review.page;

import dev.firn.review.model.FeedRoute;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Schema;
import dev.firn.schema.Step;
import dev.firn.schema.Timeline;
import dev.firn.schema.Usage;
import dev.firn.schema.Usage.ColumnUse;
import dev.firn.sql.ObjectKind;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Which columns each column's values are computed from, through queries and through the code that writes tables. */
final class ColumnLineage {
    private static final Comparator<ColumnUse> ORDER =
            Comparator.comparing(ColumnUse::relation).thenComparing(ColumnUse::column);

    private final Schema schema;
    private final Map<ColumnUse, Set<ColumnUse>> sources = new HashMap<>();
    private final Map<ColumnUse, Set<ColumnUse>> deciders = new HashMap<>();
    private final Map<ColumnUse, Set<ColumnUse>> targets = new HashMap<>();
    private final Map<ColumnUse, Set<Id>> writers = new HashMap<>();
    private final Set<Id> loaded = new HashSet<>();

    ColumnLineage(Timeline timeline) {
        this.schema = timeline.end();
        FeedRoute.in(schema).forEach(route -> loaded.add(route.rawTable()));
        for (DatabaseObject object : schema.definitions()) {
            Usage usage = schema.usage(object);
            usage.flows().forEach(flow -> add(flow, object.id()));
            if (object.is(ObjectKind.PIPE)) {
                loaded.addAll(usage.outputs());
            }
        }
        // A CREATE TABLE AS ran once, and used the names of its time.
        for (Step step : timeline.steps()) {
            step.now()
                    .filter(table -> table.is(ObjectKind.TABLE)
                            && table.born().equals(step.action())
                            && table.body().isPresent())
                    .flatMap(schema::laterSelf)
                    .ifPresent(table -> step.usage()
                            .flows()
                            .forEach(flow -> add(
                                    new Usage.Flow(
                                            new ColumnUse(
                                                    table.id(), flow.target().column()),
                                            flow.sources().stream()
                                                    .map(source -> today(source, step))
                                                    .collect(Collectors.toSet())),
                                    table.id())));
        }
    }

    private Usage.Input today(Usage.Input source, Step step) {
        return step.before()
                .find(source.column().relation())
                .flatMap(schema::laterSelf)
                .map(relation -> new Usage.Input(
                        new ColumnUse(relation.id(), source.column().column()), source.isDirect()))
                .orElse(source);
    }

    private void add(Usage.Flow flow, Id writer) {
        ColumnUse target = flow.target();
        if (!writer.equals(target.relation())) {
            writers.computeIfAbsent(target, key -> new TreeSet<>()).add(writer);
        }
        for (Usage.Input input : flow.sources()) {
            ColumnUse source = input.column();
            if (!source.equals(target)) {
                (input.isDirect() ? sources : deciders)
                        .computeIfAbsent(target, key -> new TreeSet<>(ORDER))
                        .add(source);
                targets.computeIfAbsent(source, key -> new TreeSet<>(ORDER)).add(target);
            }
        }
    }

    /** One step back. */
    Set<ColumnUse> sources(ColumnUse column) {
        return sources.getOrDefault(column, Set.of());
    }

    /** The other columns, one step back, that decide which value it takes. */
    Set<ColumnUse> deciders(ColumnUse column) {
        Set<ColumnUse> others = new LinkedHashSet<>(deciders.getOrDefault(column, Set.of()));
        others.removeAll(sources(column));
        return others;
    }

    /** One step on. */
    Set<ColumnUse> targets(ColumnUse column) {
        return targets.getOrDefault(column, Set.of());
    }

    /** The procedures and tasks that give it values. */
    Set<Id> writers(ColumnUse column) {
        return writers.getOrDefault(column, Set.of());
    }

    /** Whether files are loaded into it, by a feed or a pipe. */
    boolean isLoaded(Id table) {
        return loaded.contains(table);
    }

    /** All the way back: the columns that are loaded from files, or that come from no other. */
    Set<ColumnUse> origins(ColumnUse column) {
        Set<ColumnUse> origins = new TreeSet<>(ORDER);
        Set<ColumnUse> seen = new HashSet<>(Set.of(column));
        Deque<ColumnUse> next = new ArrayDeque<>(isLoaded(column.relation()) ? Set.of() : sources(column));
        while (!next.isEmpty()) {
            ColumnUse source = next.pop();
            if (seen.add(source)) {
                if (isLoaded(source.relation()) || sources(source).isEmpty()) {
                    origins.add(source);
                } else {
                    next.addAll(sources(source));
                }
            }
        }
        return origins;
    }
}
