package dev.firn.review.rehearsal;

import static java.util.stream.Collectors.joining;

import dev.firn.review.model.Checkout;
import dev.firn.review.rehearsal.MadeUpField.Part;
import dev.firn.review.rehearsal.MadeUpField.Sort;
import dev.firn.review.setaside.AssumedObjects;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Schema;
import dev.firn.schema.Usage;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import dev.firn.sql.parse.Parser;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Trees;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table that rows come into from outside: a feed's raw table, or any other that tasks and procedures fill
 * only from a stage, if at all.
 *
 * @param isKeyed whether a new row replaces the one with its key, as a primary key promises
 * @param isDeduplicated whether the project picks one row for each of its keys, and so expects several
 * @param currency the one that its rows may state; empty for none
 * @param deletionWord what marks a deletion, in a feed that has them
 * @param fileEnding what its files' names end in. Made-up rows are no whole table, so a snapshot must be forced
 * @param statuses for a column of statuses, a word of each class. The SQL looks these up, so no literal shows them
 */
record InputTable(
        Name table,
        boolean isFeed,
        boolean isKeyed,
        boolean isDeduplicated,
        List<MadeUpField> fields,
        String currency,
        String deletionWord,
        String fileEnding,
        Map<String, List<String>> statuses) {
    private static final int ANY_LENGTH = 1000;

    static List<InputTable> of(Warehouse warehouse, Checkout checkout, AssumedObjects assumed) {
        List<InputTable> inputs = new ArrayList<>(ofFeeds(warehouse));
        Set<Id> written = checkout.objects().objects().stream()
                .filter(DatabaseObject::runsLater)
                .flatMap(code -> checkout.objects().usageOfEachStatement(code).stream())
                .filter(usage -> usage.inputs().stream().noneMatch(input -> input.family() == ObjectKind.STAGE))
                .flatMap(usage -> usage.ids(Usage.Access.WRITE, Usage.Access.EMPTY).stream())
                .collect(Collectors.toSet());
        Map<Name, List<String>> keys = new LinkedHashMap<>();
        checkout.objects().all(ObjectKind.TABLE).stream()
                .filter(table -> !checkout.isBookkeepingOfFeeds(table))
                .forEach(table -> keys.put(table.name(), table.primaryKey()));
        assumed.columns().keySet().forEach(table -> keys.putIfAbsent(table.name(), List.of()));
        inputs.forEach(input -> keys.remove(input.table()));
        written.forEach(table -> keys.remove(table.name()));
        Map<Name, List<Row>> columns = TableColumns.read(warehouse, keys.keySet().stream());
        keys.forEach((table, key) -> ofTable(table, key, columns.getOrDefault(table, List.of()), checkout.objects())
                .ifPresent(inputs::add));
        return inputs;
    }

    private static List<InputTable> ofFeeds(Warehouse warehouse) {
        Map<String, List<Row>> feeds = warehouse.queryIfExists("""
                        select feeds.* exclude (feed), feed_columns.*
                        from ops.feeds as feeds inner join ops.feed_columns as feed_columns on feed_columns.feed = feeds.feed
                        order by feeds.feed, feed_columns.column_position""").stream()
                .collect(Collectors.groupingBy(row -> row.text("feed"), LinkedHashMap::new, Collectors.toList()));
        List<InputTable> inputs = new ArrayList<>();
        feeds.forEach((feed, columns) -> {
            List<MadeUpField> fields = columns.stream().map(InputTable::ofFeed).toList();
            String currency = fields.stream().noneMatch(field -> field.part() == Part.CURRENCY)
                    ? ""
                    : warehouse
                            .queryIfExists(
                                    "select currency from ops.feed_currencies where feed = " + Quoting.literal(feed))
                            .stream()
                            .findFirst()
                            .map(row -> row.text("currency"))
                            .orElse("");
            Row first = columns.get(0);
            inputs.add(new InputTable(
                    Name.parse(first.text("raw_table")),
                    true,
                    false,
                    false,
                    fields,
                    currency,
                    optional(first, "deletion_word").orElse("true"),
                    optional(first, "feed_mode").equals(Optional.of("snapshot")) ? ".force.csv" : "",
                    statuses(warehouse, feed, columns)));
        });
        return inputs;
    }

    private static Map<String, List<String>> statuses(Warehouse warehouse, String feed, List<Row> columns) {
        return columns.stream()
                .filter(column -> optional(column, "role").equals(Optional.of("status")))
                .collect(Collectors.toMap(
                        column -> column.text("column_name").toUpperCase(Locale.ROOT),
                        column -> warehouse
                                .queryIfExists(
                                        "select min(status_word) as word from ops.feed_statuses where feed = %s group by status_class order by word"
                                                .formatted(Quoting.literal(feed)))
                                .stream()
                                .map(row -> row.text("word"))
                                .toList()));
    }

    /** The base may be of a release whose views lack the column. */
    private static Optional<String> optional(Row row, String column) {
        return row.has(column) ? row.optionalText(column) : Optional.empty();
    }

    private static MadeUpField ofFeed(Row column) {
        String name = column.text("column_name");
        String role = optional(column, "role").orElse("");
        Part part = List.of(column.text("key_column").split(" *, *", -1)).contains(name)
                ? Part.KEY
                : column.optionalText("version_column").equals(Optional.of(name))
                        ? Part.VERSION
                        : column.optionalText("deletion_column").equals(Optional.of(name))
                                ? Part.DELETED
                                : role.matches("text_key|line_number|currency")
                                        ? Part.valueOf(role.toUpperCase(Locale.ROOT))
                                        : Part.OTHER;
        String kind = column.text("kind").toUpperCase(Locale.ROOT);
        // A feed's rules judge its rows, so even a required column is tried empty.
        return switch (kind) {
            case "WHOLE" -> new MadeUpField(name.toUpperCase(Locale.ROOT), Sort.NUMBER, 10, 0, true, part);
            case "MONEY", "DECIMAL" -> new MadeUpField(name.toUpperCase(Locale.ROOT), Sort.NUMBER, 19, 3, true, part);
            default ->
                new MadeUpField(
                        name.toUpperCase(Locale.ROOT),
                        kind.matches("DATE|TIMESTAMP|BOOLEAN")
                                ? Sort.valueOf(kind)
                                : kind.equals("VARIANT") ? Sort.JSON : Sort.TEXT,
                        ANY_LENGTH,
                        0,
                        true,
                        part);
        };
    }

    /** Empty if it needs a value of a type for which none is made up. */
    private static Optional<InputTable> ofTable(Name table, List<String> primaryKey, List<Row> columns, Schema schema) {
        List<MadeUpField> fields = new ArrayList<>();
        for (Row column : columns) {
            String name = column.text("column_name");
            boolean isOptional = column.text("is_nullable").equals("YES");
            // A default from a sequence is not left to it, since other tables may draw on that too.
            boolean isNumbered =
                    column.has("is_identity") && column.text("is_identity").equals("YES");
            Optional<Sort> sort = sort(column.text("data_type"));
            if (sort.isEmpty() && !isOptional) {
                return Optional.empty();
            }
            boolean isKey = primaryKey.isEmpty()
                    ? column.equals(columns.get(0))
                            && sort.filter(List.of(Sort.TEXT, Sort.NUMBER)::contains)
                                    .isPresent()
                    : primaryKey.contains(name);
            if (sort.isPresent() && !isNumbered) {
                boolean isFloat = column.text("data_type").equals("FLOAT");
                fields.add(new MadeUpField(
                        name,
                        sort.get(),
                        isFloat
                                ? 15
                                : size(
                                        column,
                                        "numeric_precision",
                                        size(column, "character_maximum_length", ANY_LENGTH)),
                        isFloat ? 3 : size(column, "numeric_scale", 0),
                        isOptional,
                        isKey ? Part.KEY : Part.OTHER));
            }
        }
        boolean isKeyed = !primaryKey.isEmpty() && fields.stream().anyMatch(field -> field.part() == Part.KEY);
        boolean isDeduplicated = !isKeyed
                && fields.stream()
                        .anyMatch(field -> field.part() == Part.KEY && isRankedBy(field.name(), table, schema));
        return Optional.of(new InputTable(table, false, isKeyed, isDeduplicated, fields, "", "", "", Map.of()))
                .filter(input -> !fields.isEmpty());
    }

    /** Whether some query numbers the rows of the table, or of a stream on it, for each value of the column. */
    private static boolean isRankedBy(String column, Name table, Schema schema) {
        Set<String> sources = Stream.concat(
                        Stream.of(table),
                        schema.all(ObjectKind.STREAM).stream()
                                .filter(stream -> stream.streamSource().equals(Optional.of(Id.relation(table))))
                                .map(DatabaseObject::name))
                .map(Name::last)
                .collect(Collectors.toSet());
        return schema.objects().stream()
                .flatMap(object -> Trees.find(object.defined().body().orElse(null), QueryBody.Select.class).stream())
                .filter(select -> Trees.find(select.from(), Relation.Table.class).stream()
                        .anyMatch(read -> read.computed() == null
                                && sources.contains(read.name().last())))
                .flatMap(select -> Trees.find(select, Expression.Call.class).stream())
                .filter(call -> call.name().last().equals("ROW_NUMBER"))
                .flatMap(call -> Stream.ofNullable(call.window()))
                .flatMap(window -> Trees.columns(window.partition()).stream())
                .anyMatch(key -> key.name().last().equals(column));
    }

    private static Optional<Sort> sort(String type) {
        return Optional.ofNullable(
                switch (type) {
                    case "TEXT", "NUMBER", "DATE", "TIME", "BOOLEAN" -> Sort.valueOf(type);
                    case "FLOAT" -> Sort.NUMBER;
                    case "VARIANT", "OBJECT" -> Sort.JSON;
                    default -> type.startsWith("TIMESTAMP") ? Sort.TIMESTAMP : null;
                });
    }

    private static int size(Row column, String size, int otherwise) {
        return column.value(size).isEmpty() ? otherwise : (int) Math.min(column.number(size), ANY_LENGTH);
    }

    List<MadeUpField> with(Part part) {
        return fields.stream().filter(field -> field.part() == part).toList();
    }

    /**
     * Inserts rows, which may have been made for another state of the table: a column that it lacks is dropped, and one
     * that they lack is left to its default.
     *
     * @param file what a feed's rows say that they came in
     */
    void insert(Warehouse warehouse, String file, List<Map<String, String>> rows) {
        List<MadeUpField> given = fields.stream()
                .filter(field -> !field.isOptional() || rows.stream().anyMatch(row -> row.containsKey(field.name())))
                .toList();
        if (given.isEmpty()) {
            return;
        }
        if (isKeyed) {
            delete(warehouse, rows);
        }
        List<String> tuples = IntStream.range(0, rows.size())
                .mapToObj(index -> given.stream()
                        .map(field -> literal(rows.get(index)
                                .getOrDefault(
                                        field.name(),
                                        field.isOptional()
                                                ? null
                                                : field.ordinary().get(0))))
                        .collect(joining(", ", "(", ", " + (index + 1) + ")")))
                .toList();
        String selected = IntStream.range(0, given.size())
                .mapToObj(
                        index -> (given.get(index).sort() == Sort.JSON && !isFeed ? "parse_json(column%d)" : "column%d")
                                .formatted(index + 1))
                .collect(joining(", "));
        insertInParts(
                warehouse,
                tuples,
                "insert into %s (%s%s) select %s%s"
                        .formatted(
                                table.sql(),
                                given.stream()
                                        .map(field -> Name.of(field.name()).sql())
                                        .collect(joining(", ")),
                                isFeed ? ", source_file, source_record" : "",
                                selected,
                                isFeed
                                        ? ", %s, column%d"
                                                .formatted(Quoting.literal(file + fileEnding), given.size() + 1)
                                        : ""));
    }

    /** The rows of a wide table do not fit into one statement. */
    private static void insertInParts(Warehouse warehouse, List<String> tuples, String opening) {
        String sql = opening + " from (values " + String.join(", ", tuples) + ")";
        if (sql.length() <= Parser.MAX_LENGTH || tuples.size() == 1) {
            warehouse.execute(sql);
        } else {
            insertInParts(warehouse, tuples.subList(0, tuples.size() / 2), opening);
            insertInParts(warehouse, tuples.subList(tuples.size() / 2, tuples.size()), opening);
        }
    }

    /** Deletes what has the key of one of these rows. */
    void delete(Warehouse warehouse, List<Map<String, String>> rows) {
        List<MadeUpField> key = with(Part.KEY);
        if (!key.isEmpty()) {
            warehouse.execute("delete from %s where %s in (%s)"
                    .formatted(
                            table.sql(),
                            Name.of(key.get(0).name()).sql(),
                            rows.stream()
                                    .map(row -> literal(row.get(key.get(0).name())))
                                    .collect(joining(", "))));
        }
    }

    private static String literal(@Nullable String value) {
        return value == null ? "null" : Quoting.literal(value);
    }
}
