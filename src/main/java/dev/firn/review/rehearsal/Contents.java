package dev.firn.review.rehearsal;

import dev.firn.review.model.Catalog;
import dev.firn.review.model.Checkout;
import dev.firn.review.model.DatabaseObject;
import dev.firn.review.model.FeedRoute;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of the Silver and Gold relations in one warehouse. Two warehouses never load or run at the same instant,
 * so times that the rehearsal's own clock wrote, and the names that it staged files under, are made comparable.
 *
 * @param unreadable the error for each relation that could not be read
 */
record Contents(Map<Name, Table> tables, Map<Name, String> unreadable) {
    /** Stands for any time during the rehearsal. */
    static final String CLOCK = "(time of the run)";

    private static final int PAGE_ROWS = 50_000;

    /** A relation's rows. One that does not exist has no columns. */
    record Table(List<String> columns, List<List<@Nullable Object>> rows) {}

    static Contents read(Sandbox sandbox, Checkout checkout, Instant start) {
        Contents contents = new Contents(new TreeMap<>(), new TreeMap<>());
        Instant end = sandbox.warehouse().now();
        // Most values recur, within a table and from layer to layer, so each is kept once.
        Map<Object, Object> distinct = new HashMap<>();
        UnaryOperator<Object> comparable =
                value -> distinct.computeIfAbsent(value, first -> comparable(first, start, end, sandbox.stagedNames()));
        for (Name name : refined(checkout)) {
            try {
                contents.tables.put(name, table(sandbox.warehouse(), name, comparable, PAGE_ROWS));
            } catch (WarehouseException e) {
                if (e.isConnectionFailure()) {
                    throw e;
                }
                contents.unreadable.put(name, String.valueOf(e.getMessage()));
            }
        }
        return contents;
    }

    /** The local engine limits the size of an answer, so a large relation is read in pages, and a wide one in small pages. */
    static Table table(Warehouse warehouse, Name name, UnaryOperator<Object> comparable, int pageRows) {
        List<String> columns =
                warehouse.run("select * from " + name.sql() + " limit 0").columns();
        String order = IntStream.rangeClosed(1, columns.size())
                .mapToObj(String::valueOf)
                .collect(Collectors.joining(", "));
        List<List<@Nullable Object>> rows = new ArrayList<>();
        int limit = pageRows;
        while (true) {
            try {
                List<Row> page = warehouse.query("select * from %s order by %s limit %d offset %d"
                        .formatted(name.sql(), order, limit, rows.size()));
                page.forEach(row -> rows.add(converted(row, comparable)));
                if (page.size() < limit) {
                    return new Table(columns, rows);
                }
            } catch (WarehouseException perhapsTooLarge) {
                limit /= 10;
                if (limit == 0) {
                    throw perhapsTooLarge;
                }
            }
        }
    }

    /** Tables, dynamic tables and views, apart from bookkeeping and the schemas that files are loaded into. */
    private static List<Name> refined(Checkout checkout) {
        Catalog catalog = checkout.objects();
        Set<Name> rawSchemas = FeedRoute.in(catalog).stream()
                .map(route -> route.rawTable().name().parent())
                .collect(Collectors.toSet());
        return catalog.objects().stream()
                .filter(object -> object.kind().isRelation() && !object.is(ObjectKind.STREAM))
                .filter(object -> !checkout.isBookkeeping(object)
                        && !catalog.isWorkTable(object)
                        && !rawSchemas.contains(object.name().parent()))
                .filter(object -> object.born().piece().snowflakeOnly().isEmpty())
                .map(DatabaseObject::name)
                .toList();
    }

    private static List<@Nullable Object> converted(Row row, UnaryOperator<Object> comparable) {
        List<@Nullable Object> values = new ArrayList<>(row.values());
        values.replaceAll(value -> value == null ? null : comparable.apply(value));
        return values;
    }

    private static Object comparable(Object value, Instant start, Instant end, Map<String, String> stagedNames) {
        Instant time = value instanceof LocalDateTime local
                ? local.toInstant(ZoneOffset.UTC)
                : value instanceof OffsetDateTime zoned ? zoned.toInstant() : null;
        if (time != null && !time.isBefore(start) && !time.isAfter(end)) {
            return CLOCK;
        }
        return value instanceof String text ? stagedNames.getOrDefault(text, text) : value;
    }
}
