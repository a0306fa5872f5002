package dev.firn.sql.effect;

import dev.firn.sql.tree.Expression;
import org.jspecify.annotations.Nullable;

/** What a join's condition is made of. */
public final class Joins {
    private Joins() {}

    /** Whether it has only = and AND, or is absent. */
    public static boolean isEqualities(@Nullable Expression on) {
        return on == null
                || (on instanceof Expression.Operation operation
                        && (operation.operator() == Expression.Operator.EQUAL
                                || (operation.operator() == Expression.Operator.AND
                                        && operation.operands().stream().allMatch(Joins::isEqualities))));
    }
}
