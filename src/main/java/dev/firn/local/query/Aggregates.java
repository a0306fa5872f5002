package dev.firn.local.query;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Value;
import dev.firn.local.store.Duck;
import dev.firn.sql.DataType;
import dev.firn.sql.DataType.Kind;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Aggregate and window functions. See https://docs.snowflake.com/en/sql-reference/functions-aggregation */
final class Aggregates {
    static final Set<String> NAMES = Set.of("""
            COUNT COUNT_IF SUM AVG MIN MAX MIN_BY MAX_BY ANY_VALUE LISTAGG MEDIAN BOOLAND_AGG BOOLOR_AGG STDDEV STDDEV_SAMP \
            STDDEV_POP VARIANCE VARIANCE_SAMP VAR_SAMP VARIANCE_POP VAR_POP CORR COVAR_POP COVAR_SAMP PERCENTILE_CONT PERCENTILE_DISC \
            ARRAY_AGG ARRAYAGG ARRAY_UNIQUE_AGG ARRAY_UNION_AGG OBJECT_AGG HASH_AGG APPROX_COUNT_DISTINCT GROUPING GROUPING_ID \
            MODE RATIO_TO_REPORT ROW_NUMBER RANK DENSE_RANK NTILE PERCENT_RANK CUME_DIST LAG LEAD FIRST_VALUE LAST_VALUE NTH_VALUE""".split(" ", -1));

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
        addCollecting();
        addStatistics();
    }

    Typed translate() {
        Expression.Window window = call.window();
        if (name.matches(ORDERED) && (window == null || (window.order().isEmpty() && !name.endsWith("_VALUE")))) {
            throw EngineException.compilation(
                    2061, "42601", "Window function type [" + name + "] requires ORDER BY in window specification.");
        }
        if ((call.ignoreNulls() && !name.matches("LAG|LEAD|.*_VALUE"))
                || (!call.withinGroup().isEmpty() && !name.matches("LISTAGG|ARRAY_?AGG|PERCENTILE_.*"))) {
            throw Errors.refused("Function " + name + " takes neither IGNORE NULLS nor WITHIN GROUP.");
        }
        if (name.equals("COUNT") && call.arguments().equals(List.of(Expression.Star.ALL)) && !call.distinct()) {
            return applied(COUNT, "count", "*");
        }
        return table.translate(new Invocation(
                translator,
                name,
                call.arguments().stream()
                        .flatMap(argument -> argument instanceof Expression.Star star && name.matches("COUNT|HASH_AGG")
                                ? scope.expand(star, translator).stream().map(ColumnScope.Member::value)
                                : Stream.of(value(argument)))
                        .toList()));
    }

    private void addCollecting() {
        table.add(
                "ARRAY_AGG ARRAYAGG",
                1,
                1,
                given -> collected(given.as(0, DataType.VARIANT).sql()));
        table.add(
                "ARRAY_UNIQUE_AGG",
                1,
                1,
                given -> FunctionTable.computed(
                        "ARRAY_DISTINCT",
                        DataType.ARRAY,
                        List.of(collected(given.as(0, DataType.VARIANT).sql()))));
        table.add(
                "ARRAY_UNION_AGG",
                1,
                1,
                given -> FunctionTable.computed(
                        "ARRAY_UNION",
                        DataType.ARRAY,
                        List.of(collected(given.as(0, DataType.ARRAY).sql()))));
        table.add(
                "OBJECT_AGG",
                2,
                2,
                given -> FunctionTable.computed(
                        "OBJECT_OF_PAIRS",
                        DataType.OBJECT,
                        List.of(collected(given.casts()
                                        .cast(given.text(0), DataType.VARIANT)
                                        .sql() + " || ',' || "
                                + given.variant(1).sql()))));
        table.add(
                "HASH_AGG",
                1,
                FunctionTable.ANY,
                given -> BinaryFunctions.signed("coalesce("
                        + applied(COUNT, "sum", BinaryFunctions.hash(given)).sql() + ", 9223372036854775808)"));
        table.add(
                "GROUPING GROUPING_ID",
                1,
                FunctionTable.ANY,
                given -> applied(COUNT, "grouping", Typed.list(given.arguments(), ", ")));
    }

    /** An array of the elements that are not NULL. */
    private Typed collected(String element) {
        if (call.distinct() && !call.withinGroup().isEmpty()) {
            if (call.withinGroup().size() > 1
                    || !value(call.withinGroup().get(0).value())
                            .equals(value(call.arguments().get(0)))) {
                throw Errors.refused("With DISTINCT, WITHIN GROUP must order by the argument itself.");
            }
            // DuckDB sorts distinct values only by themselves.
            Typed all = Typed.of(
                    DataType.ARRAY,
                    "('[' || coalesce(#0, '') || ']')",
                    applied(DataType.TEXT, "string_agg", element + ", ','"));
            return FunctionTable.computed(
                    "ARRAY_SORT",
                    DataType.ARRAY,
                    List.of(all, Typed.of(Value.of(!call.withinGroup().get(0).descending()))));
        }
        return Typed.of(
                DataType.ARRAY,
                "('[' || coalesce(#0, '') || ']')",
                applied(DataType.TEXT, "string_agg", element + ", ','" + order(call.withinGroup())));
    }

    private void addStatistics() {
        table.add("VARIANCE VARIANCE_SAMP VAR_SAMP VARIANCE_POP VAR_POP", 1, 1, given -> {
            Typed value = given.numeric(0);
            Typed variance = applied(
                    DataType.FLOAT,
                    name.endsWith("POP") ? "var_pop" : "var_samp",
                    Arithmetic.widened(value, DataType.FLOAT));
            return value.is(Kind.FLOAT)
                    ? variance
                    : given.casts()
                            .cast(
                                    variance,
                                    DataType.number(
                                            DataType.MAX_PRECISION,
                                            Math.min(12, 2 * value.type().scale() + 6)));
        });
        table.add(
                "CORR COVAR_POP COVAR_SAMP",
                2,
                2,
                given -> Typed.of(
                        DataType.FLOAT,
                        "nullif(#0, 'nan'::DOUBLE)",
                        applied(
                                DataType.FLOAT,
                                name,
                                Arithmetic.widened(given.numeric(0), DataType.FLOAT) + ", "
                                        + Arithmetic.widened(given.numeric(1), DataType.FLOAT))));
        table.add(
                "APPROX_COUNT_DISTINCT",
                1,
                1,
                given -> applied(
                        COUNT,
                        "count",
                        (call.distinct() ? "" : "distinct ") + given.any(0).sql()));
        table.add("PERCENTILE_CONT PERCENTILE_DISC", 1, 1, given -> {
            if (call.withinGroup().size() != 1) {
                throw Errors.refused(name + " needs WITHIN GROUP (ORDER BY ...) with one key.");
            }
            if (call.withinGroup().get(0).descending()) {
                throw EngineException.unsupported(name + " in descending order");
            }
            Typed value = given.casts().numeric(value(call.withinGroup().get(0).value()));
            DataType type = value.is(Kind.FLOAT) || name.endsWith("DISC")
                    ? value.type()
                    : Arithmetic.sized(Arithmetic.leading(value), value.type().scale() + 3);
            return applied(
                    type,
                    name.replace("PERCENTILE", "quantile"),
                    Arithmetic.widened(value, type) + ", " + new BigDecimal(given.constantText(0, "")).toPlainString());
        });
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
                        "case when " + given.as(0, DataType.BOOLEAN).sql() + " then 1 end"));
        table.add("SUM", 1, 1, given -> sum(given.numeric(0)));
        table.add("AVG", 1, 1, given -> average(given.numeric(0)));
        table.add(
                "MIN MAX MODE ANY_VALUE",
                1,
                1,
                given -> given.any(0).type().semiStructured() && name.matches("MIN|MAX")
                        ? applied(
                                given.any(0).type(),
                                "arg_" + name,
                                given.any(0).sql() + ", "
                                        + Casts.sortable(given.any(0)).sql())
                        : applied(given.any(0).type(), name, given.any(0).sql()));
        table.add(
                "MIN_BY MAX_BY",
                2,
                2,
                given -> applied(
                        given.any(0).type(),
                        name.equals("MIN_BY") ? "arg_min_null" : "arg_max_null",
                        given.any(0).sql() + ", " + Casts.sortable(given.any(1)).sql()));
        table.add(
                "BOOLAND_AGG BOOLOR_AGG",
                1,
                1,
                given -> applied(
                        DataType.BOOLEAN,
                        name.startsWith("BOOLAND") ? "bool_and" : "bool_or",
                        given.as(0, DataType.BOOLEAN).sql()));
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
        GroupTotals totals = translator.totals();
        if (totals != null) {
            return totals.aggregate(call, type, function, arguments);
        }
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
        // DuckDB sorts by these keys, and is twice as quick if the first ones are short and tell the rows apart.
        String partition = window.partition().stream()
                .map(this::value)
                .sorted(Comparator.comparingInt(key -> key.is(Kind.NUMBER) ? 0 : key.is(Kind.TEXT) ? 2 : 1))
                .map(Aggregates::key)
                .collect(Collectors.joining(", "));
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
                        .map(key -> key(value(key.value())) + SelectTranslator.direction(key))
                        .collect(Collectors.joining(", ", " order by ", ""));
    }

    private static String key(Typed key) {
        return SelectTranslator.asKey(Casts.sortable(key));
    }

    private Typed value(Expression expression) {
        return translator.expression(expression, scope);
    }
}
