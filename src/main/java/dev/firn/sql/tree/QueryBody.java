package dev.firn.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What produces a query's rows. */
public sealed interface QueryBody permits Query, QueryBody.Select, QueryBody.SetOperation, QueryBody.Values {
    /** One SELECT. Relations separated by commas become cross joins. */
    record Select(
            boolean distinct,
            List<Item> items,
            @Nullable Relation from,
            @Nullable Expression where,
            List<Expression> groupBy,
            boolean groupByAll,
            @Nullable Expression having,
            @Nullable Expression qualify)
            implements QueryBody {}

    /** An entry of a select list; {@code text} is the label that Snowflake gives an expression with no alias. */
    record Item(Expression value, @Nullable String alias, String text) {}

    /** The operator is UNION, EXCEPT or INTERSECT, then any ALL and BY NAME. */
    record SetOperation(String operator, QueryBody left, QueryBody right) implements QueryBody {}

    /** Rows written out. */
    record Values(List<List<Expression>> rows) implements QueryBody {}
}
