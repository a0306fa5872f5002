package dev.firn.local.dynamic;

import dev.firn.local.api.EngineException;
import dev.firn.local.query.ColumnScope;
import dev.firn.local.query.GroupTotals;
import dev.firn.local.query.Translator;
import dev.firn.local.query.Typed;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Frame;
import dev.firn.local.session.Parsed;
import dev.firn.local.store.Entry;
import dev.firn.local.store.StoredTable;
import dev.firn.local.table.Clustering;
import dev.firn.local.table.Counts;
import dev.firn.local.table.Insertion;
import dev.firn.local.table.RowWriter;
import dev.firn.local.table.Storage;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Incrementality;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.Trees;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs a dynamic table's query and writes the difference, which gives the rows and the statistics that an incremental
 * refresh would. Only counts and sums of a large table are worked out from its changes; any other query runs whole.
 */
final class DeclarativeRefresh implements Refresher {
    private final Context context;
    private final Entry table;
    private final Translator translator;
    private final Query query;
    private final RowWriter writer;
    private final DuckQuery result;

    DeclarativeRefresh(Context context, Entry table) {
        this.context = context;
        this.table = table;
        this.translator = new Translator(context);
        this.query = Parsed.query(table.get(Definition.DynamicTable.class).body());
        this.writer = new RowWriter(context, table);
        this.result = translator.query(query);
        if (table.get(Definition.DynamicTable.class).columns().isEmpty()
                && !Trees.find(query, Expression.Star.class).isEmpty()) {
            evolve(Storage.columnsFor(result, List.of()));
        }
    }

    /** A {@code select *} follows its sources' columns. https://docs.snowflake.com/en/user-guide/dynamic-tables/modify */
    private void evolve(List<Definition.Column> wanted) {
        StoredTable stored = writer.table();
        List<String> names = wanted.stream().map(Definition.Column::name).toList();
        for (Definition.Column column : wanted) {
            Definition.Column old = stored.column(column.name()).orElse(null);
            if (old == null) {
                stored = Storage.addColumn(context, stored, column, "NULL");
            } else if (old.type().kind() != column.type().kind()) {
                throw Errors.refused("The column " + old.name() + " of " + table.name() + " cannot change from "
                        + old.type() + " to " + column.type() + ".");
            } else if (old.type().scale() == column.type().scale()
                    && old.type().precision() < column.type().precision()) {
                stored = Storage.replaceColumn(
                        context,
                        stored,
                        old,
                        new Definition.Column(old.name(), column.type(), false, null, old.comment()));
            }
        }
        for (Definition.Column old : stored.columns()) {
            if (!names.contains(old.name())) {
                if (Clustering.reads(table, old.name())) {
                    throw Errors.refused("The column " + old.name() + " of " + table.name()
                            + " is gone from its source, and is in its clustering key.");
                }
                stored = Storage.dropColumn(context, stored, old.name());
            }
        }
        stored = stored.withColumns(
                stored.columns().stream()
                        .sorted(Comparator.comparingInt(column -> names.indexOf(column.name())))
                        .toList(),
                false);
        if (!stored.equals(writer.table())) {
            context.transaction().save(context.latest(table).with(stored));
        }
    }

    @Override
    public Collection<Entry> read() {
        return translator.read();
    }

    @Override
    public Done apply() {
        RefreshState state = RefreshState.of(table);
        Map<String, RefreshState.Seen> sources = RefreshState.seen(read());
        boolean full = state.mode().equals("FULL");
        if (state.refreshed() != null
                && !state.reinitialize()
                && sources.equals(state.sources())
                && !Incrementality.isVolatile(List.of(query, translator.expanded()))) {
            return Done.NO_DATA;
        }
        for (Entry source : read()) {
            if (!full && source.kind() == ObjectKind.TABLE && !source.options().flag("CHANGE_TRACKING", false)) {
                throw new EngineException(
                        91_930,
                        "22000",
                        "Change tracking is not enabled or has been missing for the time range requested on table '"
                                + source.name() + "'.");
            }
        }
        boolean replaced = !ids(sources).equals(ids(state.sources()));
        String action = full
                ? "FULL"
                : state.refreshed() != null && (state.reinitialize() || replaced) ? "REINITIALIZE" : "INCREMENTAL";
        String rows = Insertion.selecting(
                translator, writer, List.of(), full ? result : fromTotals().orElse(result));
        return new Done(
                action,
                writer.isEmpty() && state.refreshed() == null
                        ? new Counts(writer.append(rows), 0, 0)
                        : writeDifference(rows));
    }

    private Optional<DuckQuery> fromTotals() {
        if (!translator.readsManyRows()) {
            return Optional.empty();
        }
        Optional<GroupTotals> totals = context.within(
                Frame.insideOf(table),
                () -> GroupTotals.of(context, query, writer.table().totals()));
        totals.ifPresent(found -> KeptTotals.update(context, table, found));
        return totals.map(GroupTotals::answer);
    }

    private static List<Long> ids(Map<String, RefreshState.Seen> sources) {
        return sources.values().stream().map(RefreshState.Seen::id).sorted().toList();
    }

    /** Equal rows are numbered on both sides, so that duplicates pair off one to one. */
    private Counts writeDifference(String rows) {
        StoredTable stored = writer.table();
        String names = DuckQuery.names(stored.columns().size());
        String active = active(translator, context.latest(table));
        String numbered = ", row_number() over (partition by " + names + ") as copy from ";
        String same = IntStream.range(0, stored.columns().size())
                .mapToObj(index -> "kept.c" + index + " is not distinct from wanted.c" + index + " and ")
                .collect(Collectors.joining());
        context.transaction()
                .execute("create or replace temp table difference as select kept.place, wanted.* from "
                        + "(select *" + numbered + "(select " + stored.columnList("") + ", rowid from " + stored.table()
                        + ") as given(" + names + ", place) where " + active + ") as kept full join "
                        + "(select *" + numbered + "(" + rows + ") as given(" + names + ") where " + active
                        + ") as wanted on " + same
                        + "kept.copy = wanted.copy where kept.copy is null or wanted.copy is null");
        long deleted = writer.retire("rowid in (select place from difference)");
        long inserted = writer.append("select " + names + " from difference where place is null");
        context.transaction().execute("drop table difference");
        return new Counts(inserted, 0, deleted);
    }

    /** A DuckDB condition on {@code given.c0} ... that holds for the rows outside the frozen region. */
    static String active(Translator translator, Entry table) {
        Fragment frozen = table.get(Definition.DynamicTable.class).frozenWhere();
        if (frozen == null) {
            return "true";
        }
        Expression predicate = Parsed.expression(frozen);
        if (!Trees.find(predicate, Query.class).isEmpty()
                || Trees.find(predicate, Expression.Call.class).stream()
                        .anyMatch(call -> call.name().size() > 1)) {
            throw Errors.refused("FROZEN WHERE cannot hold a subquery or a user-defined function.");
        }
        List<Definition.Column> columns = table.get(StoredTable.class).columns();
        ColumnScope scope = ColumnScope.NONE.inner(IntStream.range(0, columns.size())
                .mapToObj(index -> new ColumnScope.Member(
                        table.name(),
                        columns.get(index).name(),
                        new Typed("given.c" + index, columns.get(index).type()),
                        false))
                .toList());
        return "not coalesce(" + translator.condition(predicate, scope) + ", false)";
    }
}
