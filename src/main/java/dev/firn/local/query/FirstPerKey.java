package dev.firn.local.query;

import dev.firn.local.session.RowCounts;
import dev.firn.local.store.Transaction;
import dev.firn.sql.DataType;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Trees;
import java.sql.ResultSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A plan for {@code qualify row_number() over (partition by key ...) = 1} on many rows. Only the rows whose key is
 * repeated are sorted. The others keep their order, by which later statements skip whole blocks of what is written.
 */
final class FirstPerKey {
    private static final Expression ONE = new Expression.Literal(DataType.Kind.NUMBER, "1");

    private final Translator translator;
    private final String keys;
    private final String rows;

    private FirstPerKey(Translator translator, String keys, String rows) {
        this.translator = translator;
        this.keys = keys;
        this.rows = rows;
    }

    /**
     * Empty unless the SELECT has that form and reads many rows straight from tables, since they are read three times.
     *
     * @param rows its FROM and WHERE, translated
     */
    static Optional<FirstPerKey> of(Translator translator, QueryBody.Select select, ColumnScope scope, String rows) {
        if (translator.isCheckingOnly() || !isPlain(translator, select) || !translator.readsManyRows()) {
            return Optional.empty();
        }
        String keys = partition(select).stream()
                .map(key -> SelectTranslator.asKey(Casts.sortable(translator.expression(key, scope))))
                .collect(Collectors.joining(", "));
        boolean pays = !keys.isEmpty()
                && !Transaction.isLeftToChance(keys + rows)
                && translator.ask("select 1" + rows + " limit 1 offset " + (RowCounts.MANY - 1), ResultSet::next);
        return pays ? Optional.of(new FirstPerKey(translator, keys, rows)) : Optional.empty();
    }

    private static List<Expression> partition(QueryBody.Select select) {
        return select.qualify() instanceof Expression.Operation test
                        && test.operator() == Expression.Operator.EQUAL
                        && test.operands().get(1).equals(ONE)
                        && test.operands().get(0) instanceof Expression.Call call
                        && call.name().sql().equals("ROW_NUMBER")
                        && call.window() != null
                ? call.window().partition()
                : List.of();
    }

    /** The row number is its only aggregate, and it has no subquery. */
    private static boolean isPlain(Translator translator, QueryBody.Select select) {
        return select.from() != null
                && !select.distinct()
                && !select.groupByAll()
                && select.groupBy().isEmpty()
                && select.having() == null
                && Trees.find(select, Query.class).isEmpty()
                && Trees.find(select, Expression.Call.class).stream()
                                .filter(Translator::aggregates)
                                .count()
                        == 1
                && Trees.find(select.from(), Relation.class).stream()
                        .allMatch(relation -> relation instanceof Relation.Join
                                || (relation instanceof Relation.Table table && translator.isStored(table)));
    }

    /** Two keys with one hash only send more rows through the sort. */
    String sql(String list, String qualify) {
        String repeated = translator.alias();
        String hash = "hash(" + keys + ")";
        String isRepeated = hash + " in (from " + repeated + ")";
        return "with " + repeated + " as materialized (select " + hash + rows
                + " group by 1 having count(*) > 1) from (select " + list + rows + " and not " + isRepeated
                + " union all (select " + list + rows + " and " + isRepeated + qualify + " order by " + keys + "))";
    }
}
