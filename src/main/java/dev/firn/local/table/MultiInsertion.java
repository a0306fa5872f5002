package dev.firn.local.table;

import dev.firn.local.api.Result;
import dev.firn.local.query.ColumnScope;
import dev.firn.local.query.FromItem;
import dev.firn.local.query.Translator;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Listing;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.Position;
import dev.firn.sql.tree.Dml;
import dev.firn.sql.tree.Expression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** INSERT ALL and INSERT FIRST. See https://docs.snowflake.com/en/sql-reference/sql/insert-multi-table */
final class MultiInsertion {
    private MultiInsertion() {}

    static Result run(Context context, Dml.MultiInsert insert) {
        return context.changeRows(() -> write(context, insert));
    }

    private static Result write(Context context, Dml.MultiInsert insert) {
        Translator translator = new Translator(context);
        DuckQuery rows = translator.query(insert.rows());
        context.transaction()
                .execute("create or replace temp table inserted as "
                        + context.transaction().settled(rows.sql()));
        FromItem source = translator.source(new DuckQuery("from inserted", rows.columns()));
        ColumnScope scope = ColumnScope.NONE.inner(source.members());
        Map<Name, Long> counts = new LinkedHashMap<>();
        String noneYet = "true";
        for (Dml.Branch branch : insert.branches()) {
            String own = branch.condition() == null
                    ? noneYet
                    : "coalesce(" + translator.condition(branch.condition(), scope) + ", false)";
            String where = " where " + own + (insert.first() ? " and " + noneYet : "");
            noneYet += " and not " + own;
            for (Dml.Into into : branch.targets()) {
                Entry target =
                        context.access().require(Writes.target(context, translator.name(into.table())), "INSERT");
                RowWriter writer = new RowWriter(context, target);
                if (insert.overwrite() && !counts.containsKey(target.name())) {
                    context.access().require(target, "DELETE");
                    writer.retire("true");
                }
                List<Expression> values = !into.values().isEmpty()
                        ? into.values()
                        : IntStream.rangeClosed(1, rows.columns().size())
                                .<Expression>mapToObj(
                                        place -> new Expression.Column(Name.of("$" + place), Position.START))
                                .toList();
                counts.merge(
                        target.name(),
                        writer.insert(
                                translator,
                                Insertion.paired(translator, writer.table(), into.columns(), values, scope),
                                "from " + source.sql() + where),
                        Long::sum);
            }
        }
        context.transaction().execute("drop table inserted");
        translator.consume();
        Listing<Map<Name, Long>> listing = new Listing<>();
        counts.keySet()
                .forEach(name -> listing.number("number of rows inserted into " + name.last(), all -> all.get(name)));
        return listing.of(Result.Kind.MULTI_INSERT, Stream.of(counts));
    }
}
