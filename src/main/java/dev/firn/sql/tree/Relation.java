package dev.firn.sql.tree;

import dev.firn.sql.Name;
import dev.firn.sql.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something in a FROM clause. */
public sealed interface Relation {
    /** A table, view, stream, CTE or SELF, perhaps read through {@code CHANGES(...)}. */
    record Table(
            Name name, @Nullable String alias, @Nullable Changes changes, Position position) implements Relation {}

    /** A subquery. Its column list may be empty. */
    record Derived(Query query, @Nullable String alias, List<String> columns) implements Relation {}

    /** {@code table(f(...))}. */
    record TableFunction(Expression.Call call, @Nullable String alias) implements Relation {}

    /** The kind is INNER, LEFT, RIGHT, FULL or CROSS. */
    record Join(
            String kind,
            Relation left,
            Relation right,
            @Nullable Expression on,
            List<String> using) implements Relation {}

    /** Which changes of a table a stream or a CHANGES clause reports. */
    enum Changes {
        DEFAULT,
        APPEND_ONLY
    }
}
