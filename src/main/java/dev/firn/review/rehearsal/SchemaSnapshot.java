package dev.firn.review.rehearsal;

import dev.firn.schema.Names;
import dev.firn.sql.Name;
import dev.firn.sql.Wording;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every object's definition as a warehouse reports it, without the times, ids and counts that differ by nature. */
record SchemaSnapshot(Map<String, Map<String, String>> objects) {
    /** What SHOW lists, and those of its columns that say how an object is defined. */
    private static final Map<String, String> SHOWN = Map.of(
            "table", "kind cluster_by retention_time comment",
            "view", "text comment",
            "dynamic table", "text target_lag refresh_mode warehouse cluster_by comment",
            "stream", "table_name mode comment",
            "task", "definition condition schedule warehouse predecessors state comment",
            "stage", "url type storage_integration comment",
            "pipe", "definition comment",
            "file format", "type format_options comment");

    static SchemaSnapshot of(Warehouse warehouse) {
        SchemaSnapshot snapshot = new SchemaSnapshot(new TreeMap<>());
        String database = warehouse.database().sql();
        warehouse
                .query("show schemas in database " + database)
                .forEach(row -> snapshot.properties("schema", Name.of(row.text("name"))));
        SHOWN.forEach((kind, columns) -> warehouse
                .query("show " + kind + "s in database " + database)
                .forEach(row -> {
                    Map<String, String> properties =
                            snapshot.properties(kind, Name.of(row.text("schema_name"), row.text("name")));
                    Stream.of(columns.split(" ", -1))
                            .filter(row::has)
                            .forEach(column -> properties.put(
                                    column, row.optionalText(column).orElse("")));
                }));
        for (String kind : List.of("function", "procedure")) {
            for (Row row : warehouse.query("select * from information_schema." + kind + "s")) {
                snapshot.properties(kind, Name.of(row.text(kind + "_schema"), row.text(kind + "_name")))
                        .put(
                                "definition for " + row.text("argument_signature"),
                                row.optionalText(kind + "_definition").orElse(""));
            }
        }
        warehouse.query("""
                        select table_schema, table_name, column_name, data_type, character_maximum_length,
                            numeric_precision, numeric_scale, is_nullable, column_default
                        from information_schema.columns
                        order by table_schema, table_name, ordinal_position\
                        """).forEach(snapshot::addColumn);
        return snapshot;
    }

    private void addColumn(Row row) {
        Name relation = Name.of(row.text("table_schema"), row.text("table_name"));
        String column = Names.column(row.text("column_name"));
        Stream.of("table", "dynamic table", "view")
                .map(kind -> objects.get(kind + " " + relation.display()))
                .filter(Objects::nonNull)
                .forEach(properties -> {
                    properties.merge("columns", column, (earlier, next) -> earlier + ", " + next);
                    properties.put(
                            "column " + column,
                            row.values().subList(3, row.values().size()).stream()
                                    .filter(Objects::nonNull)
                                    .map(String::valueOf)
                                    .collect(Collectors.joining(" ")));
                });
    }

    private Map<String, String> properties(String kind, Name name) {
        return objects.computeIfAbsent(kind + " " + name.display(), key -> new LinkedHashMap<>());
    }

    /** A sentence for each object in which this upgraded schema differs from one built from empty. */
    List<String> differencesFrom(SchemaSnapshot fresh) {
        Set<String> names = new TreeSet<>(objects.keySet());
        names.addAll(fresh.objects.keySet());
        List<String> differences = new ArrayList<>();
        for (String name : names) {
            Map<String, String> upgraded = objects.get(name);
            Map<String, String> built = fresh.objects.get(name);
            if (built == null) {
                differences.add(
                        "The %s is left over after the upgrade: no migration creates it now. Drop it in a versioned migration."
                                .formatted(name));
            } else if (upgraded == null) {
                differences.add(
                        "The %s is missing after the upgrade. If a repeatable creates it, edit that file so that it runs again."
                                .formatted(name));
            } else {
                Stream.concat(upgraded.keySet().stream(), built.keySet().stream())
                        .filter(property ->
                                !Wording.same(upgraded.getOrDefault(property, ""), built.getOrDefault(property, "")))
                        .findFirst()
                        .ifPresent(property -> differences.add("The %s differs in its %s: %s"
                                .formatted(
                                        name,
                                        property.replace('_', ' '),
                                        contrast(
                                                upgraded.getOrDefault(property, ""),
                                                built.getOrDefault(property, "")))));
            }
        }
        return differences;
    }

    /** Both values, from shortly before the place where they part. */
    private static String contrast(String upgraded, String built) {
        int start = Math.max(0, Arrays.mismatch(upgraded.toCharArray(), built.toCharArray()) - 20);
        return "'%s' after the upgrade, '%s' when built from empty."
                .formatted(excerpt(upgraded, start), excerpt(built, start));
    }

    private static String excerpt(String text, int start) {
        int end = Math.min(text.length(), start + 70);
        return (start > 0 ? "..." : "")
                + text.substring(start, end).replaceAll("\\s+", " ")
                + (end < text.length() ? "..." : "");
    }
}
