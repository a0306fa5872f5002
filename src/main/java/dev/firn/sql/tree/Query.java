package dev.firn.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A SELECT, a set operation or VALUES, with the clauses that apply to it as a whole. */
public record Query(
        List<Cte> with,
        QueryBody body,
        List<Order> order,
        @Nullable Expression limit,
        @Nullable Expression offset,
        boolean forUpdate)
        implements Statement, QueryBody {
    /** A named step of a WITH clause. Its column list may be empty, and it may read itself without saying RECURSIVE. */
    public record Cte(String name, List<String> columns, Query query, boolean recursive) {}

    /** One key of an ORDER BY. */
    public record Order(
            Expression value, boolean descending, @Nullable Boolean nullsFirst) {}

    public static Query of(QueryBody body) {
        return new Query(List.of(), body, List.of(), null, null, false);
    }

    /** The same order and limits, over other rows. */
    public Query over(List<Cte> steps, QueryBody rows) {
        return new Query(steps, rows, order, limit, offset, forUpdate);
    }

    /** Whether it adds nothing to its body. */
    public boolean isBare() {
        return with.isEmpty() && order.isEmpty() && limit == null && offset == null && !forUpdate;
    }
}
