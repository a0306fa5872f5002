package dev.firn.local.query;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.session.DuckQuery;
import dev.firn.sql.Name;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates WITH, set operations, VALUES and the clauses that apply to a whole query. */
final class QueryTranslator {
    private final Translator translator;
    private final ColumnScope outer;

    QueryTranslator(Translator translator, ColumnScope outer) {
        this.translator = translator;
        this.outer = outer;
    }

    DuckQuery query(Query query) {
        Map<String, DuckQuery> visible = new HashMap<>(translator.ctes());
        return translator.withCtes(visible, () -> {
            StringJoiner with = new StringJoiner(", ", "with ", " ").setEmptyValue("");
            for (Query.Cte step : query.with()) {
                if ((step.recursive() || !visible.containsKey(step.name())) && isRecursive(step)) {
                    throw EngineException.unsupported("recursive CTEs");
                }
                DuckQuery rows = renamed(query(step.query()), step.columns());
                String alias = translator.alias();
                with.add(alias + " as (" + rows.sql() + ")");
                visible.put(step.name(), new DuckQuery("from " + alias, rows.columns()));
            }
            DuckQuery body = ordered(query);
            return new DuckQuery(
                    with + body.sql() + bound(" limit ", query.limit()) + bound(" offset ", query.offset()),
                    body.columns());
        });
    }

    private static boolean isRecursive(Query.Cte step) {
        List<Name> read = new ArrayList<>();
        if (step.query().body() instanceof QueryBody.SetOperation union) {
            Trees.walk(step.recursive() ? union : union.right(), node -> {
                if (node instanceof Relation.Table table) {
                    read.add(table.name());
                }
                // An inner step of the same name hides this one.
                return !(node instanceof Query inner
                        && inner.with().stream().anyMatch(own -> own.name().equals(step.name())));
            });
        }
        return read.contains(Name.of(step.name()));
    }

    private DuckQuery ordered(Query query) {
        if (query.body() instanceof QueryBody.Select select) {
            return new SelectTranslator(translator, outer, select).translate(query.order());
        }
        DuckQuery rows = body(query.body());
        FromItem source = translator.source(rows);
        QueryBody.Item all = new QueryBody.Item(Expression.Star.ALL, null, "*");
        QueryBody.Select select = new QueryBody.Select(false, List.of(all), null, null, List.of(), false, null, null);
        return new SelectTranslator(translator, outer, select, source).translate(query.order());
    }

    private String bound(String keyword, @Nullable Expression count) {
        if (count == null || count.equals(Expression.Literal.NULL)) {
            return "";
        }
        return keyword + translator.expression(count, ColumnScope.NONE).constantInt("a LIMIT or OFFSET");
    }

    private DuckQuery body(QueryBody body) {
        if (body instanceof QueryBody.SetOperation operation) {
            return setOperation(operation);
        } else if (body instanceof QueryBody.Values values) {
            return values(values.rows());
        }
        return query(body instanceof Query query ? query : Query.of(body));
    }

    private DuckQuery setOperation(QueryBody.SetOperation operation) {
        DuckQuery left = body(operation.left());
        DuckQuery right = body(operation.right());
        if (left.columns().size() != right.columns().size()) {
            throw EngineException.compilation(
                    1789,
                    "42601",
                    "invalid number of result columns for set operator input branches, expected "
                            + left.columns().size() + ", got " + right.columns().size());
        }
        List<Result.Column> columns = IntStream.range(0, left.columns().size())
                .mapToObj(index -> new Result.Column(
                        left.columns().get(index).name(),
                        CommonType.of(List.of(
                                new Typed("", left.columns().get(index).type()),
                                new Typed("", right.columns().get(index).type())))))
                .toList();
        return new DuckQuery(
                "(" + converted(left, columns) + ") " + operation.operator() + " (" + converted(right, columns) + ")",
                columns);
    }

    private String converted(DuckQuery rows, List<Result.Column> to) {
        if (IntStream.range(0, to.size())
                .allMatch(index ->
                        rows.columns().get(index).type().equals(to.get(index).type()))) {
            return rows.sql();
        }
        FromItem source = translator.source(rows);
        return IntStream.range(0, to.size())
                .mapToObj(index ->
                        translator
                                        .casts()
                                        .cast(
                                                source.members().get(index).value(),
                                                to.get(index).type())
                                        .sql() + " as c" + index)
                .collect(Collectors.joining(", ", "select ", " from " + source.sql()));
    }

    private DuckQuery values(List<List<Expression>> rows) {
        int width = rows.get(0).size();
        if (width == 0 || rows.stream().anyMatch(row -> row.size() != width)) {
            throw EngineException.compilation(
                    2014, "22000", "Invalid expression in VALUES clause: the rows differ in length");
        }
        List<List<Typed>> byColumn = IntStream.range(0, width)
                .mapToObj(index -> translator
                        .casts()
                        .unify(rows.stream()
                                .map(row -> translator.expression(row.get(index), outer))
                                .toList()))
                .toList();
        String written = IntStream.range(0, rows.size())
                .mapToObj(row -> byColumn.stream()
                        .map(column -> column.get(row).sql())
                        .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(", "));
        return DuckQuery.of(
                "values " + written,
                IntStream.range(0, width)
                        .mapToObj(index -> new Result.Column(
                                "COLUMN" + (index + 1),
                                byColumn.get(index).get(0).type()))
                        .toList());
    }

    /** The rows under a column list, which may be empty. */
    static DuckQuery renamed(DuckQuery rows, List<String> names) {
        if (names.isEmpty()) {
            return rows;
        }
        if (names.size() != rows.columns().size()) {
            throw EngineException.compilation(
                    2057,
                    "42601",
                    "the column list has " + names.size() + " name(s), but the query produces "
                            + rows.columns().size() + " column(s).");
        }
        return new DuckQuery(
                rows.sql(),
                IntStream.range(0, names.size())
                        .mapToObj(index -> new Result.Column(
                                names.get(index), rows.columns().get(index).type()))
                        .toList());
    }
}
