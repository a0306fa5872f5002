package dev.firn.sql.tree;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scalar expression. Brackets leave no trace. */
public sealed interface Expression {
    /** A column, a select alias, an argument of a function or a Scripting variable; {@code $1} is a column too. */
    record Column(Name name, Position position) implements Expression {}

    /** A constant: {@code text} is the digits, the string's value, TRUE or FALSE. */
    record Literal(DataType.Kind kind, String text) implements Expression {
        public static final Literal NULL = new Literal(DataType.Kind.NULL, "NULL");
    }

    /** A {@code ?} mark, counted from zero. */
    record Parameter(int index) implements Expression {}

    /** {@code :name} in a Scripting block, or the session's {@code $name}. */
    record Variable(String name, boolean ofSession, Position position) implements Expression {}

    /** {@code *} or {@code t.*}, in a select list or in {@code count(*)}. */
    record Star(@Nullable Name qualifier, List<String> excluded) implements Expression {}

    /** An operator and its operands. A negated form, such as NOT IN, is NOT around the plain one. */
    record Operation(Operator operator, List<Expression> operands) implements Expression {}

    /** A call of a scalar, aggregate, window or table function, or of a procedure. */
    record Call(
            Name name,
            List<Expression> arguments,
            boolean distinct,
            boolean ignoreNulls,
            List<Query.Order> withinGroup,
            @Nullable Window window,
            Position position)
            implements Expression {}

    /** {@code name => value}, as an argument. */
    record Named(String name, Expression value) implements Expression {}

    /** CAST, {@code ::} or, if lenient, TRY_CAST. */
    record Cast(Expression value, DataType type, boolean lenient) implements Expression {}

    /** A searched CASE; the simple form is rewritten with {@code =}. */
    record Case(List<When> branches, Expression otherwise) implements Expression {}

    /** A query that gives one value. */
    record Subquery(Query query) implements Expression {}

    /** EXISTS. */
    record Exists(Query query) implements Expression {}

    /** One value or a row of them, IN a query. */
    record InQuery(List<Expression> values, Query query) implements Expression {}

    /** {@code interval '<text>'}. */
    record Interval(String text) implements Expression {}

    /** The word DEFAULT, in VALUES or SET. */
    record Default() implements Expression {}

    /** One branch of a CASE. */
    record When(Expression condition, Expression result) {}

    /** An OVER clause. The frame is standard SQL, such as {@code ROWS BETWEEN 1 PRECEDING AND CURRENT ROW}. */
    record Window(
            List<Expression> partition,
            List<Query.Order> order,
            @Nullable String frame) {}

    /** The operators. IN has the tested value first; LIKE and ILIKE may have an escape character third. */
    enum Operator {
        OR,
        AND,
        NOT,
        EQUAL,
        NOT_EQUAL,
        LESS,
        LESS_OR_EQUAL,
        GREATER,
        GREATER_OR_EQUAL,
        IS_NULL,
        IS_DISTINCT,
        BETWEEN,
        IN,
        LIKE,
        ILIKE,
        REGEXP,
        CONCATENATE,
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        MODULO,
        NEGATE
    }
}
