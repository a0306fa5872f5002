package dev.firn.local.query;

import dev.firn.local.session.DuckQuery;
import dev.firn.local.store.Entry;
import java.util.LinkedHashMap;
import java.util.Map;

/** The views behind a view. Each stands once in the SQL however often it is read, since DuckDB is slow to parse. */
final class InnerViews {
    private final Map<String, String> steps = new LinkedHashMap<>();

    /** A query that stands for the view's rows until {@link #close}. */
    DuckQuery add(Entry view, DuckQuery rows) {
        String name = "v" + view.id();
        steps.putIfAbsent(name, name + " as not materialized (" + rows.sql() + ")");
        return new DuckQuery("from " + name, rows.columns());
    }

    /** The query with the views so far defined before it. */
    String before(String query) {
        return steps.isEmpty() ? query : "with " + String.join(", ", steps.values()) + " from (" + query + ")";
    }

    /** Completes the outermost view, which takes the others with it. */
    DuckQuery close(DuckQuery outermost) {
        DuckQuery whole = new DuckQuery(before(outermost.sql()), outermost.columns());
        steps.clear();
        return whole;
    }
}
