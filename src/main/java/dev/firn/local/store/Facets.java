package dev.firn.local.store;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The records that features attach to a catalog entry, at most one of each class.
 *
 * <p>Each is stored as a line of JSON under its {@link Stored} name. It is decoded only when it is first asked for,
 * which keeps opening quick.
 */
public final class Facets {
    static final Facets NONE = new Facets(Map.of());

    /** Each value is the record, or its JSON until that is decoded. */
    private final Map<String, Object> values;

    private Facets(Map<String, Object> values) {
        this.values = new ConcurrentHashMap<>(values);
    }

    static Facets parse(String lines) {
        return new Facets(lines.lines()
                .map(line -> line.split("\t", 2))
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1])));
    }

    <T extends Record> Optional<T> find(Class<T> type) {
        return Optional.ofNullable(type.cast(values.computeIfPresent(
                StoredJson.layout(type).name(),
                (name, value) -> value instanceof String json ? StoredJson.read(json, type) : value)));
    }

    Facets with(Record facet) {
        Facets changed = new Facets(values);
        changed.values.put(StoredJson.layout(facet.getClass()).name(), facet);
        return changed;
    }

    String lines() {
        return new TreeMap<>(values)
                .entrySet().stream()
                        .map(facet -> facet.getKey() + "\t"
                                + (facet.getValue() instanceof Record value
                                        ? StoredJson.write(value)
                                        : facet.getValue()))
                        .collect(Collectors.joining("\n"));
    }

    Facets without(String name) {
        Facets changed = new Facets(values);
        changed.values.remove(name);
        return changed;
    }
}
