package dev.firn.local.query;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Value;
import dev.firn.local.store.Duck;
import dev.firn.sql.DataType;
import dev.firn.sql.DataType.Kind;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Aggregate and window functions. See https://docs.snowflake.com/en/sql-reference/functions-aggregation */
final class Aggregates {
    static final Set<String> NAMES = Set.of("""
            COUNT COUNT_IF SUM AVG MIN MAX MIN_BY MAX_BY ANY_VALUE LISTAGG MEDIAN BOOLAND_AGG BOOLOR_AGG STDDEV STDDEV_SAMP \
            STDDEV_POP MODE RATIO_TO_REPORT ROW_NUMBER RANK DENSE_RANK NTILE PERCENT_RANK CUME_DIST LAG LEAD FIRST_VALUE LAST_VALUE NTH_VALUE""".split(" ", -1));

    private static final String ORDERED =
            "ROW_NUMBER|RANK|DENSE_RANK|NTILE|PERCENT_RANK|CUME_DIST|LAG|LEAD|FIRST_VALUE|LAST_VALUE|NTH_VALUE";
    private static final DataType COUNT = DataType.number(18, 0);

    private final Translator translator;
    private final ColumnScope scope;
    private final Expression.Call call;
    private final String name;
    private final FunctionTable table = new FunctionTable();

    Aggregates(Translator translator, ColumnScope scope, Expression.Call call) {
        this.translator = translator;
        this.scope = scope;
        this.call = call;
        this.name = call.name().last().toUpperCase(Locale.ROOT);
        addAggregates();
        addWindowFunctions();
    }

    Typed translate() {
        Expression.Window window = call.window();
        if (name.matches(ORDERED) && (window == null || (window.order().isEmpty() && !name.endsWith("_VALUE")))) {
            throw EngineException.compilation(
                    2061, "42601", "Window function type [" + name + "] requires ORDER BY in window specification.");
        }
        if ((call.ignoreNulls() && !name.matches("LAG|LEAD|.*_VALUE"))
                || (!call.withinGroup().isEmpty() && !name.equals("LISTAGG"))) {
            throw Errors.refused("Function " + name + " takes neither IGNORE NULLS nor WITHIN GROUP.");
        }
        if (name.equals("COUNT") && call.arguments().equals(List.of(Expression.Star.ALL)) && !call.distinct()) {
            return applied(COUNT, "count", "*");
        }
        return table.translate(new Invocation(
                translator, name, call.arguments().stream().map(this::value).toList()));
    }

    private void addAggregates() {
        table.add("COUNT", 1, 1, given -> applied(COUNT, "count", given.any(0).sql()));
        table.add(
                "COUNT",
                2,
                FunctionTable.ANY,
                given -> applied(
                        COUNT,
                        "count",
                        "case when " + Typed.list(given.arguments(), " is not null and ") + " is not null then row("
                                + Typed.list(given.arguments(), ", ") + ") end"));
        table.add(
                "COUNT_IF",
                1,
                1,
                given -> applied(
                        COUNT,
                        "sum",
                        "case when "
                                + given.casts()
                                        .cast(given.any(0), DataType.BOOLEAN)
                                        .sql() + " then 1 end"));
        table.add("SUM", 1, 1, given -> sum(given.numeric(0)));
        table.add("AVG", 1, 1, given -> average(given.numeric(0)));
        table.add(
                "MIN MAX MODE ANY_VALUE",
                1,
                1,
                given -> applied(given.any(0).type(), name, given.any(0).sql()));
        table.add(
                "MIN_BY MAX_BY",
                2,
                2,
                given -> applied(
                        given.any(0).type(),
                        name.equals("MIN_BY") ? "arg_min_null" : "arg_max_null",
                        Typed.list(given.arguments(), ", ")));
        table.add(
                "BOOLAND_AGG BOOLOR_AGG",
                1,
                1,
                given -> applied(
                        DataType.BOOLEAN,
                        name.startsWith("BOOLAND") ? "bool_and" : "bool_or",
                        given.casts().cast(given.any(0), DataType.BOOLEAN).sql()));
        table.add(
                "STDDEV STDDEV_SAMP STDDEV_POP",
                1,
                1,
                given -> applied(DataType.FLOAT, name, Arithmetic.widened(given.numeric(0), DataType.FLOAT)));
        table.add("MEDIAN", 1, 1, given -> {
            Typed value = given.numeric(0);
            DataType type = value.is(Kind.FLOAT)
                    ? DataType.FLOAT
                    : Arithmetic.sized(Arithmetic.leading(value), value.type().scale() + 3);
            return applied(type, "median", Arithmetic.widened(value, type));
        });
        table.add(
                "LISTAGG",
                1,
                2,
                given -> Typed.of(
                        DataType.TEXT,
                        "coalesce(#0, '')",
                        applied(
                                DataType.TEXT,
                                "string_agg",
                                given.text(0).sql() + ", " + Duck.literal(given.constantText(1, ""))
                                        + order(call.withinGroup()))));
    }

    private void addWindowFunctions() {
        table.add("ROW_NUMBER RANK DENSE_RANK", 0, 0, given -> applied(COUNT, name, ""));
        table.add("RATIO_TO_REPORT", 1, 1, given -> {
            if (call.window() == null || !call.window().order().isEmpty()) {
                throw EngineException.unsupported("RATIO_TO_REPORT other than over a whole partition");
            }
            return Arithmetic.divide(given.numeric(0), sum(given.numeric(0)));
        });
        table.add("PERCENT_RANK CUME_DIST", 0, 0, given -> applied(DataType.FLOAT, name, ""));
        table.add("NTILE", 1, 1, given -> applied(COUNT, name, given.whole(0).sql()));
        table.add(
                "FIRST_VALUE LAST_VALUE",
                1,
                1,
                given -> applied(given.any(0).type(), name, given.any(0).sql()));
        table.add(
                "NTH_VALUE",
                2,
                2,
                given -> applied(
                        given.any(0).type(),
                        name,
                        given.any(0).sql() + ", " + given.whole(1).sql()));
        table.add("LAG LEAD", 1, 3, given -> {
            List<Typed> values = given.casts()
                    .unify(List.of(given.any(0), given.count() == 3 ? given.any(2) : Typed.of(Value.NULL)));
            return applied(
                    values.get(0).type(),
                    name,
                    Typed.list(
                            values, ", " + (given.count() > 1 ? given.whole(1).sql() : "1") + ", "));
        });
    }

    private Typed sum(Typed value) {
        return applied(
                value.is(Kind.FLOAT)
                        ? DataType.FLOAT
                        : Arithmetic.sized(
                                Arithmetic.leading(value) + 12, value.type().scale()),
                "sum",
                value.sql());
    }

    private Typed average(Typed value) {
        Typed count = applied(COUNT, "count", value.sql());
        return call.window() == null
                ? Arithmetic.divide(sum(value), count)
                : Arithmetic.divide(sum(value), count, value.type().scale() + 3);
    }

    private Typed applied(DataType type, String function, String arguments) {
        return new Typed(
                "(" + function + "(" + (call.distinct() ? "distinct " : "") + arguments
                        + (call.ignoreNulls() ? " ignore nulls" : "") + ")" + over() + ")",
                type);
    }

    private String over() {
        Expression.Window window = call.window();
        if (window == null) {
            return "";
        }
        String partition = window.partition().stream().map(this::key).collect(Collectors.joining(", "));
        // Unlike the standard, Snowflake's FIRST_VALUE, LAST_VALUE and NTH_VALUE see the whole partition by default.
        String frame = window.frame() != null
                ? window.frame()
                : name.endsWith("_VALUE") ? "rows between unbounded preceding and unbounded following" : "";
        return " over (" + (partition.isEmpty() ? "" : "partition by " + partition) + order(window.order()) + " "
                + frame + ")";
    }

    private String order(List<Query.Order> keys) {
        return keys.isEmpty()
                ? ""
                : keys.stream()
                        .map(key -> key(key.value()) + SelectTranslator.direction(key))
                        .collect(Collectors.joining(", ", " order by ", ""));
    }

    private String key(Expression key) {
        return SelectTranslator.asKey(value(key));
    }

    private Typed value(Expression expression) {
        return translator.expression(expression, scope);
    }
}
