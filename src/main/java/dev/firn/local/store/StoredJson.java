package dev.firn.local.store;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.Position;
import dev.firn.sql.parse.Parser;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Options;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Records as JSON under their {@link Stored} names. Names, types, options and bodies are written as SQL text. */
final class StoredJson {
    /** The package {@code sql} knows nothing of storage, so its records are named here. */
    static final Map<Class<?>, String> OF_SQL = Map.ofEntries(
            Map.entry(Options.class, "options(sql)"),
            Map.entry(Fragment.class, "text(sql, at)"),
            Map.entry(Position.class, "place(offset, line, column)"),
            Map.entry(Definition.Column.class, "column(name, type, not_null, default_value, comment)"),
            Map.entry(Definition.Key.class, "key(kind, columns, rely, name, references, referenced, condition)"),
            Map.entry(Definition.View.class, "view(columns, query)"),
            Map.entry(Definition.Routine.class, "routine(parameters, returns, language, body, results)"),
            Map.entry(Definition.Task.class, "task(after, when, body)"),
            Map.entry(Definition.Alert.class, "alert(condition, action)"),
            Map.entry(Definition.Policy.class, "policy(parameters, returns, body)"),
            Map.entry(
                    Definition.DynamicTable.class,
                    "dynamic_table(columns, body, custom, cluster_by, frozen_where, backfill_from, start_at_stream)"));

    private static final Map<Class<?>, Layout> LAYOUTS = new ConcurrentHashMap<>();

    private StoredJson() {}

    record Layout(String name, List<String> fields, List<RecordComponent> components) {}

    static Layout layout(Class<?> record) {
        return LAYOUTS.computeIfAbsent(record, type -> {
            Stored stored = type.getAnnotation(Stored.class);
            List<String> words =
                    List.of((stored != null ? stored.value() : OF_SQL.getOrDefault(type, "")).split("\\W+"));
            if (!type.isRecord() || words.size() != type.getRecordComponents().length + 1) {
                throw new IllegalStateException(type + " needs @Stored, with a name for itself and each component");
            }
            return new Layout(words.get(0), words.subList(1, words.size()), List.of(type.getRecordComponents()));
        });
    }

    static String write(Object value) {
        return JsonMapper.shared().writeValueAsString(plain(value));
    }

    static <T> T read(String json, Class<T> type) {
        return type.cast(Objects.requireNonNull(typed(JsonMapper.shared().readValue(json, Object.class), type)));
    }

    /** The value as maps, lists, strings, numbers and booleans. */
    private static @Nullable Object plain(@Nullable Object value) {
        if (value == null || value instanceof String || value instanceof Number || value instanceof Boolean) {
            return value;
        } else if (value instanceof Instant || value instanceof Duration) {
            return value.toString();
        } else if (value instanceof Name name) {
            return name.sql();
        } else if (value instanceof DataType type) {
            return type.sql();
        } else if (value instanceof Options options) {
            return options.sql();
        } else if (value instanceof List<?> items) {
            return items.stream().map(StoredJson::plain).toList();
        }
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, item) -> fields.put(String.valueOf(plain(key)), plain(item)));
            return fields;
        }
        Layout layout = layout(value.getClass());
        try {
            for (int index = 0; index < layout.fields().size(); index++) {
                Method accessor = layout.components().get(index).getAccessor();
                accessor.setAccessible(true);
                fields.put(layout.fields().get(index), plain(accessor.invoke(value)));
            }
            return fields;
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("Cannot store " + layout.name(), failure);
        }
    }

    private static @Nullable Object typed(@Nullable Object plain, Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] of = generic.getActualTypeArguments();
            if (generic.getRawType() == List.class) {
                return (plain == null ? List.of() : (List<?>) plain)
                        .stream().map(item -> typed(item, of[0])).toList();
            }
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            (plain == null ? Map.of() : (Map<?, ?>) plain)
                    .forEach((key, item) -> map.put(typed(key, of[0]), typed(item, of[1])));
            return map;
        }
        Class<?> target = (Class<?>) type;
        if (plain == null && !target.isPrimitive()) {
            return null;
        }
        String text = Objects.toString(plain, "0");
        if (target == String.class) {
            return text;
        } else if (target == boolean.class || target == Boolean.class) {
            return Boolean.valueOf(text);
        } else if (target == int.class || target == Integer.class) {
            return Integer.valueOf(text);
        } else if (target == long.class || target == Long.class) {
            return Long.valueOf(text);
        } else if (target == Instant.class) {
            return Instant.parse(text);
        } else if (target == Duration.class) {
            return Duration.parse(text);
        } else if (target == Name.class) {
            return Name.parse(text);
        } else if (target == DataType.class) {
            return Parser.type(text);
        } else if (target == Options.class) {
            return Parser.options(text);
        }
        return build(target, (Map<?, ?>) Objects.requireNonNull(plain));
    }

    private static Object build(Class<?> type, Map<?, ?> fields) {
        Layout layout = layout(type);
        @Nullable Object[] values = new Object[layout.fields().size()];
        Arrays.setAll(
                values,
                index -> typed(
                        fields.get(layout.fields().get(index)),
                        layout.components().get(index).getGenericType()));
        try {
            Constructor<?> constructor = type.getDeclaredConstructor(
                    layout.components().stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalStateException("Cannot read a stored " + layout.name(), failure);
        }
    }
}
