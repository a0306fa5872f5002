package dev.firn.review.rehearsal;

import dev.firn.review.rehearsal.Conversions.Conversion;
import dev.firn.review.rehearsal.MadeUpField.Sort;
import dev.firn.sql.DataType;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Trees;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** What a project's paths and casts expect of its JSON, and documents that have it. Columns go by name alone. */
final class JsonShapes {
    private static final int DEEPEST = 6;
    private static final String FLATTENED = "VALUE";
    private static final String LOOKUPS = "GET(_PATH|_IGNORE_CASE)?|JSON_EXTRACT_PATH_TEXT";

    private static final Conversion AS_TEXT = new Conversion(Sort.TEXT, 0, "");

    private final Map<String, Shape> columns = new TreeMap<>();

    /** An object if it has members, or else an array if it has an element, or else a value of some sort. */
    private static final class Shape {
        final Map<String, Shape> members = new TreeMap<>();

        @Nullable
        Shape element;

        Conversion conversion = AS_TEXT;

        Shape member(String key) {
            return members.computeIfAbsent(key, unseen -> new Shape());
        }

        Shape element() {
            element = element == null ? new Shape() : element;
            return element;
        }
    }

    void read(Object trees) {
        Trees.find(trees, Expression.Element.class).forEach(this::shapeOf);
        for (Expression.Call call : Trees.find(trees, Expression.Call.class)) {
            if (call.name().last().equals("FLATTEN") && !call.arguments().isEmpty()) {
                shapeOf(call.arguments().get(0)).ifPresent(array -> array.element = column(FLATTENED));
            } else if (call.name().last().matches(LOOKUPS)) {
                shapeOf(call);
            }
        }
        // The first conversion of a value decides, unless a later one keeps more decimals.
        Conversions.find(
                trees,
                (value, conversion) -> shapeOf(value)
                        .filter(shape ->
                                shape.conversion.equals(AS_TEXT) || conversion.scale() > shape.conversion.scale())
                        .ifPresent(shape -> shape.conversion = conversion));
    }

    private Shape column(String name) {
        return columns.computeIfAbsent(name, unseen -> new Shape());
    }

    private Optional<Shape> shapeOf(Expression written) {
        Expression value = Conversions.untidied(written);
        if (value instanceof Expression.Column column) {
            return Optional.of(column(column.name().last()));
        } else if (value instanceof Expression.Element path) {
            return shapeOf(path.value())
                    .map(holder -> key(path.key()).map(holder::member).orElseGet(holder::element));
        } else if (value instanceof Expression.Named named) {
            return shapeOf(named.value());
        } else if (value instanceof Expression.Cast cast && cast.type().semiStructured()) {
            return shapeOf(cast.value());
        } else if (value instanceof Expression.Call call && !call.arguments().isEmpty()) {
            List<Expression> given = call.arguments();
            if (call.name().last().matches(LOOKUPS) && given.size() == 2) {
                return shapeOf(given.get(0))
                        .map(holder -> key(given.get(1))
                                .map(path -> within(holder, path))
                                .orElseGet(holder::element));
            }
            return call.name().last().matches("(TRY_)?PARSE_JSON") ? shapeOf(given.get(0)) : Optional.empty();
        }
        return Optional.empty();
    }

    private static Optional<String> key(Expression key) {
        return key instanceof Expression.Literal text && text.kind() == DataType.Kind.TEXT
                ? Optional.of(text.text())
                : Optional.empty();
    }

    private static Shape within(Shape holder, String path) {
        Shape found = holder;
        for (String step : path.split("[.:]|(?=\\[)", -1)) {
            found = step.startsWith("[") ? found.element() : found.member(step);
        }
        return found;
    }

    /**
     * None if no path looks into the column. Each id comes twice, with other values beside it.
     *
     * @param pool the values to try in a column, which a member is treated as
     */
    List<String> documents(String column, Function<MadeUpField, List<String>> pool) {
        Shape shape = columns.getOrDefault(column, new Shape());
        return IntStream.range(0, shape.members.isEmpty() && shape.element == null ? 0 : 2 * MadeUpField.IDS)
                .mapToObj(index -> JsonMapper.shared().writeValueAsString(value(column, shape, index, 0, pool)))
                .toList();
    }

    private Object value(String name, Shape shape, int index, int depth, Function<MadeUpField, List<String>> pool) {
        Shape element = shape.element;
        if (!shape.members.isEmpty() || element != null) {
            if (depth == DEEPEST) {
                return List.of();
            }
            if (element != null && shape.members.isEmpty()) {
                return IntStream.range(0, (index + 1) % 3)
                        .mapToObj(place -> value(name, element, index + place, depth + 1, pool))
                        .toList();
            }
            Map<String, Object> object = new TreeMap<>();
            // Each is a step further in its values, so that reading one for another shows.
            shape.members.forEach((key, member) -> object.put(
                    key, value(key.toUpperCase(Locale.ROOT), member, index + object.size(), depth + 1, pool)));
            return object;
        }
        List<String> values = pool.apply(shape.conversion.of(name));
        String text = shape.conversion.written(values.get(index % values.size()));
        return switch (shape.conversion.sort()) {
            case NUMBER -> new BigDecimal(text);
            case BOOLEAN -> Boolean.valueOf(text);
            case TEXT, DATE, TIMESTAMP, TIME, JSON -> text;
        };
    }
}
