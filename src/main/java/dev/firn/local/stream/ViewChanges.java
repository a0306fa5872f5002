package dev.firn.local.stream;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.query.Translator;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Errors;
import dev.firn.local.store.Entry;
import dev.firn.local.store.StoredTable;
import dev.firn.local.table.ChangeLog;
import dev.firn.sql.DataType;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The changes of a view: its rows at two versions, paired by the rows of its tables that each was made from.
 * See https://docs.snowflake.com/en/user-guide/streams-intro#streams-on-views
 */
final class ViewChanges {
    private ViewChanges() {}

    /** The tables under a view, which must be one whose changes Snowflake can follow. */
    static List<Entry> tablesOf(Context context, Entry view) {
        Translator translator = new Translator(context).checkingOnly();
        translator.view(view);
        List<Object> trees = translator.expanded();
        boolean untracked = view.has("MATERIALIZED")
                || translator.read().stream()
                        .anyMatch(read -> read.kind() == ObjectKind.FUNCTION || read.kind() == ObjectKind.STREAM)
                || Stream.of(
                                Expression.Subquery.class,
                                Expression.Exists.class,
                                Expression.InQuery.class,
                                Expression.Window.class)
                        .anyMatch(type -> !Trees.find(trees, type).isEmpty())
                || Trees.find(trees, Expression.Call.class).stream().anyMatch(Translator::aggregates)
                || Trees.find(trees, QueryBody.Select.class).stream()
                        .anyMatch(select -> select.distinct()
                                || select.groupByAll()
                                || !select.groupBy().isEmpty()
                                || select.qualify() != null)
                || Trees.find(trees, Query.class).stream().anyMatch(query -> query.limit() != null)
                || Trees.find(trees, Relation.Join.class).stream()
                        .anyMatch(join -> !join.kind().matches("INNER|CROSS"))
                || Trees.find(trees, QueryBody.SetOperation.class).stream()
                        .anyMatch(set -> !set.operator().equals("UNION ALL"));
        if (untracked) {
            throw Errors.refused("Change tracking is not supported on the view " + view.name()
                    + ". It may only project, filter, join by inner and cross joins, and use UNION ALL.");
        }
        if (Stream.of(
                        Relation.TableFunction.class,
                        Relation.Reshaped.class,
                        Relation.Moment.class,
                        Relation.Staged.class,
                        QueryBody.Values.class)
                .anyMatch(type -> !Trees.find(trees, type).isEmpty())) {
            throw EngineException.unsupported("a stream on a view that reads anything but tables and views");
        }
        return translator.read().stream()
                .filter(read -> read.find(StoredTable.class).isPresent())
                .toList();
    }

    static DuckQuery between(Context context, Entry view, long from, long to, Relation.Changes kind) {
        boolean appends = kind == Relation.Changes.APPEND_ONLY;
        DuckQuery before = at(context, view, table -> new ChangeLog(table, 0, from).identified());
        DuckQuery after = at(
                context,
                view,
                table -> appends
                        ? new ChangeLog(table, from, to).identifiedWithInserts()
                        : new ChangeLog(table, 0, to).identified());
        List<Result.Column> columns = new ArrayList<>(after.columns());
        columns.remove(Translator.IDENTITY);
        String values = DuckQuery.names(columns.size());
        String id = "c" + columns.size();
        String differs = appends
                ? ""
                : " or row(" + values.replace("c", "this.c") + ") is distinct from row(" + values.replace("c", "that.c")
                        + ")";
        String half = "select " + values.replace("c", "this.c") + ", '%s', that." + id + " is not null, sha1(this." + id
                + ") from %s as this left join %s as that on this." + id + " = that." + id + " where that." + id
                + " is null" + differs;
        columns.addAll(List.of(
                new Result.Column("METADATA$ACTION", DataType.text(6)),
                new Result.Column("METADATA$ISUPDATE", DataType.BOOLEAN),
                new Result.Column("METADATA$ROW_ID", DataType.TEXT)));
        return DuckQuery.of(
                "with was as (" + before.sql() + "), became as (" + after.sql() + ") "
                        + half.formatted("INSERT", "became", "was")
                        + (appends ? "" : " union all " + half.formatted("DELETE", "was", "became")),
                columns);
    }

    private static DuckQuery at(Context context, Entry view, Function<StoredTable, DuckQuery> rows) {
        return new Translator(context)
                .tracking(table -> rows.apply(table.get(StoredTable.class)))
                .view(view);
    }
}
