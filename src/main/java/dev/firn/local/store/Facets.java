package dev.firn.local.store;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import tools.jackson.databind.json.JsonMapper;

/**
 * The records that features attach to a catalog entry, at most one of each class.
 *
 * <p>They are stored as JSON under the record's simple name, so those names and the records' components are part of
 * the state folder's format. Each is decoded only when it is first asked for, which keeps opening quick.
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
                type.getSimpleName(), (name, value) -> value instanceof String json ? decode(json, type) : value)));
    }

    Facets with(Record facet) {
        Facets changed = new Facets(values);
        changed.values.put(facet.getClass().getSimpleName(), facet);
        return changed;
    }

    String lines() {
        return new TreeMap<>(values)
                .entrySet().stream()
                        .map(facet -> facet.getKey() + "\t"
                                + (facet.getValue() instanceof Record value ? encode(value) : facet.getValue()))
                        .collect(Collectors.joining("\n"));
    }

    static String encode(Record value) {
        return Json.MAPPER.writeValueAsString(value);
    }

    static <T> T decode(String json, Class<T> type) {
        return Json.MAPPER.readValue(json, type);
    }

    /** Loads Jackson on first use. */
    private static final class Json {
        static final JsonMapper MAPPER = JsonMapper.builder()
                .disable(tools.jackson.databind.DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .build();
    }
}
