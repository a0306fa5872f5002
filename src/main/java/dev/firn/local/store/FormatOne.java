package dev.firn.local.store;

import dev.firn.local.api.EngineException;
import dev.firn.sql.Name;
import dev.firn.sql.tree.Options;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Rewrites the records of format 1, which were JSON under the names that Java gave them at the time, as format 2. */
final class FormatOne {
    private static final int BATCH = 500;

    /** The other records, and the fields, keep their names in snake case. */
    private static final Map<String, String> RENAMED = Map.of("StoredTable", "table", "PipeSource", "pipe");

    private FormatOne() {}

    /** Runs within the caller's transaction. */
    static void upgrade(Duck duck) {
        try {
            rewrite(duck, "objects", "id", "facets", FormatOne::facets);
            rewrite(duck, "events", "rowid", "detail", json -> record("", json));
        } catch (JacksonException damaged) {
            throw EngineException.storage(
                    "The state folder holds a damaged record, so it cannot be upgraded. Nothing was changed."
                            + " Restore the folder, or move it away to start afresh.",
                    damaged);
        }
        duck.execute("update firn.events set kind = lower(regexp_replace(kind, '(.)([A-Z])', '\\1_\\2', 'g'))");
    }

    /** In place, since history is read in the order of its rows. */
    private static void rewrite(Duck duck, String table, String key, String column, UnaryOperator<String> change) {
        List<String> rows = duck.query("select " + key + ", " + column + " from firn." + table, found -> {
            List<String> changed = new ArrayList<>();
            while (found.next()) {
                changed.add("(" + found.getLong(1) + ", " + Duck.literal(change.apply(found.getString(2))) + ")");
            }
            return changed;
        });
        for (int from = 0; from < rows.size(); from += BATCH) {
            String values = String.join(", ", rows.subList(from, Math.min(rows.size(), from + BATCH)));
            duck.execute("update firn.%s set %s = fresh.text from (values %s) fresh (place, text) where %s.%s = place"
                    .formatted(table, column, values, table, key));
        }
    }

    private static String facets(String lines) {
        return lines.lines()
                .map(line -> line.split("\t", 2))
                .map(facet -> RENAMED.getOrDefault(facet[0], snakeCase(facet[0])) + "\t" + record(facet[0], facet[1]))
                .collect(Collectors.joining("\n"));
    }

    private static String record(String kind, String json) {
        JsonNode node = JsonMapper.shared().readTree(json);
        return JsonMapper.shared()
                .writeValueAsString(
                        kind.equals("Options")
                                ? new Options(options(node.path("values"))).sql()
                                : converted(node, false));
    }

    /** The keys of a map are data, and stay as they are. */
    private static @Nullable Object converted(JsonNode node, boolean isMap) {
        if (node.isArray()) {
            return node.valueStream().map(item -> converted(item, false)).toList();
        } else if (!node.isObject()) {
            return node;
        } else if (!isMap && node.has("parts")) {
            return new Name(node.path("parts")
                            .valueStream()
                            .map(JsonNode::asString)
                            .toList())
                    .sql();
        } else if (!isMap && node.has("precision")) {
            return type(
                    node.path("kind").asString(),
                    node.path("precision").asInt(),
                    node.path("scale").asInt());
        } else if (!isMap && node.has("position")) {
            return Map.of("sql", node.path("text"), "at", node.path("position"));
        }
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        node.forEachEntry((key, value) ->
                fields.put(isMap ? key : snakeCase(key), converted(value, !isMap && key.matches("sources|byTable"))));
        return fields;
    }

    private static String type(String kind, int precision, int scale) {
        return switch (kind) {
            case "NUMBER" -> "NUMBER(" + precision + "," + scale + ")";
            case "TEXT" -> "VARCHAR(" + precision + ")";
            case "OTHER" -> "VARIANT";
            default -> scale == 0 ? kind : kind + "(" + (scale - 1) + ")";
        };
    }

    private static Map<String, Options.Value> options(JsonNode map) {
        Map<String, Options.Value> values = new LinkedHashMap<>();
        map.forEachEntry((name, value) -> values.put(name, option(value)));
        return values;
    }

    private static Options.Value option(JsonNode node) {
        return new Options.Value(
                node.path("text").asString(),
                node.path("quoted").asBoolean(),
                node.path("items").valueStream().map(FormatOne::option).toList(),
                options(node.path("nested")));
    }

    private static String snakeCase(String name) {
        return name.replaceAll("(.)([A-Z])", "$1_$2").toLowerCase(Locale.ROOT);
    }
}
