package dev.firn.local.query;

import dev.firn.local.api.EngineException;
import dev.firn.sql.DataType;
import dev.firn.sql.tree.Expression;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Text with a collation is stored, read and passed on. Whatever may compare it is refused, since DuckDB would compare
 * its bytes. See https://docs.snowflake.com/en/sql-reference/collation
 */
final class Collations {
    private static final String NEVER_COMPARING =
            "COALESCE|IFNULL|NVL2?|IFF|CONCAT(_WS)?|LEFT|RIGHT|SUBSTR(ING)?|REVERSE|REPEAT|[LR]PAD|INSERT|LEN(GTH)?"
                    + "|(BIT|OCTET)_LENGTH|ASCII|UNICODE|MD5|SHA[12]|(TRY_)?(TO_.*|PARSE_JSON)|COUNT|ANY_VALUE";

    private final BooleanSupplier isCheckingOnly;

    /** That of an operand of the expression now being translated. */
    private String met = "";

    /** A definition may compare such text. It is reading the definition that is refused. */
    Collations(BooleanSupplier isCheckingOnly) {
        this.isCheckingOnly = isCheckingOnly;
    }

    /** Translates an expression. Text that is made from an operand with a collation has it too. */
    Typed follow(Expression expression, Supplier<Typed> translation) {
        String outer = met;
        met = "";
        Typed value = translation.get();
        if (!met.isEmpty() && !(expression instanceof Expression.Subquery || expression instanceof Expression.Exists)) {
            if (mayCompare(expression)) {
                refuse(met);
            }
            value = value.is(DataType.Kind.TEXT)
                    ? new Typed(value.sql(), value.type().collated(met))
                    : value;
        }
        met = value.type().collation().isEmpty() ? outer : value.type().collation();
        return value;
    }

    /** For values that are sorted, grouped, joined or told apart. */
    void requireNone(Stream<DataType> compared) {
        compared.map(DataType::collation)
                .filter(collation -> !collation.isEmpty())
                .forEach(this::refuse);
    }

    private void refuse(String collation) {
        if (!collation.equals("utf8") && !isCheckingOnly.getAsBoolean()) {
            throw EngineException.unsupported(
                    "comparing, sorting or searching text with the collation '" + collation + "'");
        }
    }

    private static boolean mayCompare(Expression expression) {
        if (expression instanceof Expression.Operation operation) {
            return operation.operator() != Expression.Operator.IS_NULL
                    && operation.operator() != Expression.Operator.CONCATENATE;
        } else if (expression instanceof Expression.Call call) {
            return call.distinct()
                    || call.window() != null
                    || !call.name().sql().matches(NEVER_COMPARING);
        }
        return !(expression instanceof Expression.Cast || expression instanceof Expression.Case);
    }
}
