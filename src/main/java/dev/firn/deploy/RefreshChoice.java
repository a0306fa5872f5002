package dev.firn.deploy;

import dev.firn.project.Migration;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.effect.Outline;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Chooses the dynamic tables that a deploy refreshes. The plan prints this choice and the deploy runs it. It goes by
 * the names in definitions and errs towards too many, which costs no more than a refresh that finds nothing new.
 */
public final class RefreshChoice {
    private final Map<Name, List<Name>> tables = new TreeMap<>();
    private final Map<Name, List<Name>> readers = new HashMap<>();

    /**
     * @param definitions each dynamic table's CREATE statement
     * @param files every migration, from which the views and functions between a table and its sources are known
     */
    public RefreshChoice(Map<Name, String> definitions, List<Migration> files) {
        definitions.forEach((table, sql) -> tables.put(table, mentions(table, sql)));
        readers.putAll(tables);
        files.stream()
                .filter(file -> !tables.isEmpty())
                .flatMap(file -> file.statements().stream())
                .forEach(piece -> {
                    Effect effect = Effect.of(piece);
                    if (effect.creates(ObjectKind.VIEW) || effect.creates(ObjectKind.FUNCTION)) {
                        readers.merge(
                                effect.targets().get(0).tail(2),
                                mentions(effect.targets().get(0), piece.text()),
                                (earlier, more) -> Stream.concat(earlier.stream(), more.stream())
                                        .toList());
                    }
                });
    }

    /** The tables that these migrations affect, upstream first. */
    public List<Name> after(List<Migration> pending) {
        return after(Changes.of(pending), Set.of());
    }

    List<Name> after(Changes changes, Set<Name> besides) {
        Changes affected = spread(changes);
        Set<Name> order = new LinkedHashSet<>();
        Set<Name> visited = new HashSet<>();
        tables.keySet().forEach(table -> visit(table, visited, order));
        return order.stream()
                .filter(table -> besides.contains(table) || affected.touchAny(List.of(table)))
                .toList();
    }

    private Changes spread(Changes changes) {
        List<Name> reached = readers.entrySet().stream()
                .filter(reader -> changes.touchAny(reader.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        Changes wider = changes.and(new Changes(reached, false));
        return wider.equals(changes) ? changes : spread(wider);
    }

    private void visit(Name reader, Set<Name> visited, Set<Name> order) {
        if (visited.add(reader)) {
            Changes sources = new Changes(readers.getOrDefault(reader, List.of()), false);
            readers.keySet().stream()
                    .sorted()
                    .filter(other -> sources.touchAny(List.of(other)))
                    .forEach(upstream -> visit(upstream, visited, order));
            if (tables.containsKey(reader)) {
                order.add(reader);
            }
        }
    }

    /** A name without a schema means an object beside its reader, or in PUBLIC. */
    private static List<Name> mentions(Name reader, String sql) {
        return new Outline(sql)
                .names().stream()
                        .flatMap(name -> name.size() > 1 || reader.size() == 1
                                ? Stream.of(name.tail(2))
                                : Stream.of(reader.parent().last(), "PUBLIC")
                                        .map(schema -> Name.of(schema, name.last())))
                        .distinct()
                        .toList();
    }
}
