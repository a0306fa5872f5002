package dev.firn.local.query;

import dev.firn.local.store.Duck;
import dev.firn.local.store.StoredTable;
import dev.firn.sql.DataType;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Spells out {@code x in (select n from small_table)} as a list. DuckDB moves a list of constants beneath a view's
 * expressions, where it spares their cost for the rows that it drops, and leaves a subquery above them.
 */
final class ListedNumbers {
    private static final int MOST = 100_000;

    private ListedNumbers() {}

    /** Empty unless the statement reads a view and the subquery is a column of few numbers, which {@code rows} gives. */
    static Optional<String> of(Translator translator, Query subquery, String rows, DataType type) {
        if (translator.isCheckingOnly()
                || translator.deepestView() == 0
                || !type.is(DataType.Kind.NUMBER)
                || !isColumnOfTable(translator, subquery)) {
            return Optional.empty();
        }
        List<String> numbers = translator.ask(rows + " limit " + (MOST + 1), found -> {
            List<String> all = new ArrayList<>();
            while (found.next()) {
                String number = found.getString(1);
                all.add((number == null ? "NULL" : "'" + number + "'") + "::" + Duck.type(type));
            }
            return all;
        });
        return numbers.isEmpty() || numbers.size() > MOST ? Optional.empty() : Optional.of(String.join(", ", numbers));
    }

    private static boolean isColumnOfTable(Translator translator, Query subquery) {
        return subquery.isBare()
                && subquery.body() instanceof QueryBody.Select select
                && select.from() instanceof Relation.Table table
                && table.computed() == null
                && table.name().size() > 1
                && select.items().get(0).value() instanceof Expression.Column column
                && column.name().size() == 1
                && select.equals(new QueryBody.Select(
                        select.distinct(), select.items().subList(0, 1), table, null, List.of(), false, null, null))
                && translator
                        .context()
                        .find(ObjectKind.TABLE, table.name())
                        .flatMap(entry -> entry.find(StoredTable.class))
                        .flatMap(stored -> stored.column(column.name().last()))
                        .isPresent();
    }
}
