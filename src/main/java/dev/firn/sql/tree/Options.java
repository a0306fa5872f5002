package dev.firn.sql.tree;

import dev.firn.sql.Quoting;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The {@code NAME = value} pairs of a statement, in the order written, with upper-case names. */
public record Options(Map<String, Value> values) {
    public static final Options NONE = new Options(Map.of());

    public Options {
        values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }

    /**
     * A string, a number, a name as SQL (so {@code true} is TRUE), a bracketed list or bracketed options.
     *
     * @param quoted whether it was written as a string
     */
    public record Value(String text, boolean quoted, List<Value> items, Map<String, Value> nested) {
        public static Value word(String text) {
            return new Value(text, false, List.of(), Map.of());
        }

        public static Value string(String text) {
            return new Value(text, true, List.of(), Map.of());
        }

        public Options options() {
            return new Options(nested);
        }

        public String sql() {
            if (quoted || !text.isEmpty()) {
                return quoted ? Quoting.literal(text) : text;
            }
            return "(" + items.stream().map(Value::sql).collect(Collectors.joining(", "))
                    + options().sql() + ")";
        }
    }

    public String sql() {
        return values.entrySet().stream()
                .map(option -> Quoting.identifier(option.getKey()) + " = "
                        + option.getValue().sql())
                .collect(Collectors.joining(" "));
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    public Optional<Value> value(String name) {
        return Optional.ofNullable(values.get(name));
    }

    public Optional<String> text(String name) {
        return value(name).map(Value::text);
    }

    /** The value in upper case, for options whose values are keywords whether quoted or not. */
    public Optional<String> word(String name) {
        return text(name).map(text -> text.toUpperCase(Locale.ROOT));
    }

    public boolean flag(String name, boolean otherwise) {
        return word(name).map("TRUE"::equals).orElse(otherwise);
    }

    public long number(String name, long otherwise) {
        return text(name).map(Long::parseLong).orElse(otherwise);
    }

    public Options with(String name, Value value) {
        return with(new Options(Map.of(name, value)));
    }

    public Options with(Options overrides) {
        Map<String, Value> merged = new LinkedHashMap<>(values);
        merged.putAll(overrides.values);
        return new Options(merged);
    }

    public Options without(Collection<String> names) {
        Map<String, Value> rest = new LinkedHashMap<>(values);
        rest.keySet().removeAll(names);
        return new Options(rest);
    }
}
