package dev.firn.review.rehearsal;

import dev.firn.review.model.Catalog;
import dev.firn.review.model.Checkout;
import dev.firn.review.model.DatabaseObject;
import dev.firn.review.model.FeedRoute;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Rows;
import dev.firn.warehouse.WarehouseException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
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

    /** A relation's rows. Equal numbers are equal values, whatever their scale. */
    record Table(List<String> columns, List<List<@Nullable Object>> rows) {}

    static Contents read(Sandbox sandbox, Checkout checkout, Instant start) {
        Contents contents = new Contents(new TreeMap<>(), new TreeMap<>());
        Instant end = sandbox.warehouse().now();
        UnaryOperator<Object> comparable = value -> comparable(value, start, end, sandbox.stagedNames());
        for (Name name : refined(checkout)) {
            try {
                Rows rows = sandbox.warehouse().run("select * from " + name.sql());
                contents.tables.put(
                        name,
                        new Table(
                                rows.columns(),
                                rows.rows().stream()
                                        .map(row -> converted(row, comparable))
                                        .toList()));
            } catch (WarehouseException e) {
                if (e.isConnectionFailure()) {
                    throw e;
                }
                contents.unreadable.put(name, String.valueOf(e.getMessage()));
            }
        }
        return contents;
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
