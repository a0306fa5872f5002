package dev.firn.local.query;

import dev.firn.local.session.DuckQuery;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Transaction;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The views behind a query. Each stands once in the SQL however often it is read, since DuckDB is slow to parse. */
final class InnerViews {
    private final Map<String, DuckQuery> bodies = new LinkedHashMap<>();
    private final BooleanSupplier readsManyRows;
    private boolean repeats;
    private boolean isOpen;

    InnerViews(BooleanSupplier readsManyRows) {
        this.readsManyRows = readsManyRows;
    }

    /** A query that stands for the view's rows within {@link #around}. Its body is translated at its first use. */
    DuckQuery add(Entry view, Supplier<DuckQuery> translation) {
        String name = "v" + view.id();
        DuckQuery body = bodies.get(name);
        repeats |= body != null;
        if (body == null) {
            body = translation.get();
            if (Transaction.isLeftToChance(body.sql())) {
                // Each reading draws values of its own.
                return body;
            }
            bodies.put(name, body);
        }
        return new DuckQuery("from " + name, body.columns());
    }

    /**
     * The query with the views so far defined before it. Over many rows, each reader of a view gets a copy of it, into
     * which DuckDB moves that reader's filters. Over few, planning the copies would take far longer than running them.
     */
    String before(String query) {
        String as = repeats && readsManyRows.getAsBoolean() ? " as not materialized (" : " as (";
        return bodies.isEmpty()
                ? query
                : bodies.entrySet().stream()
                        .map(view -> view.getKey() + as + view.getValue().sql() + ")")
                        .collect(Collectors.joining(", ", "with ", " from (" + query + ")"));
    }

    boolean isOpen() {
        return isOpen;
    }

    /** The outermost query takes all the views with it. */
    DuckQuery around(Supplier<DuckQuery> translation) {
        if (isOpen) {
            return translation.get();
        }
        isOpen = true;
        try {
            DuckQuery outermost = translation.get();
            return new DuckQuery(before(outermost.sql()), outermost.columns());
        } finally {
            bodies.clear();
            repeats = false;
            isOpen = false;
        }
    }
}
