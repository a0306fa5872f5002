package dev.firn.local.dynamic;

import dev.firn.local.api.EngineException;
import dev.firn.local.query.Translator;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Frame;
import dev.firn.local.session.Parsed;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Offsets;
import dev.firn.local.store.StoredTable;
import dev.firn.local.stream.StreamState;
import dev.firn.local.table.ChangeLog;
import dev.firn.local.table.Clustering;
import dev.firn.local.table.ColumnEdits;
import dev.firn.local.table.RowWriter;
import dev.firn.local.table.Storage;
import dev.firn.sql.DataType;
import dev.firn.sql.Lexer;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.QueryBody;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies one CREATE, or CREATE OR ALTER, of a dynamic table. See https://docs.snowflake.com/en/sql-reference/sql/create-dynamic-table */
final class Declaration {
    private final Context context;
    private final Definition.DynamicTable definition;
    private final @Nullable Entry before;
    private Entry table;

    Declaration(Context context, Definition.DynamicTable definition, @Nullable Entry before, Entry table) {
        this.context = context;
        this.definition = definition;
        this.before = before;
        this.table = table.with(definition);
    }

    Entry apply() {
        checkClauses();
        RefreshState state =
                context.within(Frame.insideOf(table), () -> definition.custom() ? custom() : declarative());
        table = Clustering.set(context, context.latest(table).with(state), definition.clusterBy());
        if (!state.mode().equals("FULL")) {
            table = ChangeLog.tracked(table);
        }
        DeclarativeRefresh.active(new Translator(context), table);
        context.transaction().save(table);
        if (before == null && definition.backfillFrom() != null) {
            backfill(definition.backfillFrom());
        }
        return context.latest(table);
    }

    private void checkClauses() {
        String mode = askedMode();
        if (definition.custom() && definition.frozenWhere() != null) {
            throw Errors.refused("FROZEN WHERE cannot be combined with REFRESH USING.");
        } else if (definition.custom()
                && (definition.columns().isEmpty()
                        || definition.columns().stream()
                                .anyMatch(column -> column.type().is(DataType.Kind.NULL)))) {
            throw Errors.refused("REFRESH USING needs a column list with types.");
        } else if (!mode.equals("AUTO") && mode.equals("CUSTOM_INCREMENTAL") != definition.custom()) {
            throw Errors.refused("REFRESH_MODE = CUSTOM_INCREMENTAL and REFRESH USING go together.");
        } else if (definition.startAtStream() != null && (definition.backfillFrom() == null || !definition.custom())) {
            throw Errors.refused("START AT requires BACKFILL FROM and REFRESH USING.");
        } else if (definition.backfillFrom() != null && !definition.custom() && definition.frozenWhere() == null) {
            throw Errors.refused("BACKFILL FROM requires FROZEN WHERE or REFRESH USING.");
        }
        if (before != null) {
            Definition.DynamicTable old = before.get(Definition.DynamicTable.class);
            if (!Objects.equals(old.backfillFrom(), definition.backfillFrom())
                    || !Objects.equals(old.startAtStream(), definition.startAtStream())) {
                throw Errors.refused("CREATE OR ALTER cannot change BACKFILL FROM or START AT.");
            }
            if (old.custom() != definition.custom()) {
                throw EngineException.unsupported("altering a dynamic table between a query and REFRESH USING");
            }
        }
    }

    private String askedMode() {
        return table.options().word("REFRESH_MODE").orElse("AUTO");
    }

    private RefreshState declarative() {
        Translator translator = new Translator(context).checkingOnly();
        Query query = Parsed.query(definition.body());
        DuckQuery rows = translator.query(query);
        translator.check(rows);
        checkSources(translator.read());
        if (definition.columns().isEmpty() && hasUnnamedExpression(query.body())) {
            throw Errors.refused("Each expression of a dynamic table needs a name, by AS or in a column list.");
        }
        Optional<String> blocker = Blockers.find(List.of(query, translator.expanded()))
                .or(() -> translator.read().stream()
                        .filter(source -> source.kind() == ObjectKind.DYNAMIC_TABLE
                                && RefreshState.of(source).mode().equals("FULL")
                                && !Blockers.hasDerivedKey(source))
                        .findFirst()
                        .map(source -> source.name() + ", whose refresh mode is FULL"));
        String asked = askedMode();
        if (blocker.isPresent() && asked.matches("INCREMENTAL|ADAPTIVE")) {
            throw EngineException.compilation(
                    2711,
                    "0A000",
                    "Change tracking is not supported on queries with " + blocker.get() + ", so REFRESH_MODE = " + asked
                            + " is not possible.");
        }
        String mode = !asked.equals("AUTO") ? asked : blocker.isPresent() ? "FULL" : "ADAPTIVE";
        shape(Storage.columnsFor(rows, definition.columns()));
        if (!mode.equals("FULL")) {
            translator.read().stream()
                    .filter(source -> source.kind() == ObjectKind.TABLE)
                    .forEach(source -> context.transaction().save(ChangeLog.tracked(source)));
        }
        String reason = asked.equals("AUTO")
                ? blocker.map(found -> "The query has " + found + ".").orElse(null)
                : null;
        boolean changed = before != null
                && !(words(before.get(Definition.DynamicTable.class)).equals(words(definition))
                        && RefreshState.of(before).mode().equals(mode));
        return state().redefined(
                        mode,
                        reason,
                        before != null && !changed ? state().sources() : RefreshState.seen(translator.read()),
                        changed);
    }

    private static boolean hasUnnamedExpression(QueryBody body) {
        return body instanceof QueryBody.SetOperation set
                ? hasUnnamedExpression(set.left())
                : body instanceof QueryBody.Select select
                        && select.items().stream()
                                .anyMatch(item -> item.alias() == null
                                        && !(item.value() instanceof Expression.Column
                                                || item.value() instanceof Expression.Star
                                                || item.value() instanceof Expression.Identifier));
    }

    /** A definition without its comments and layout. */
    private static List<String> words(Definition.DynamicTable definition) {
        return Stream.concat(Stream.of(definition.body()), Stream.ofNullable(definition.frozenWhere()))
                .flatMap(fragment -> Lexer.words(fragment.text()).stream())
                .toList();
    }

    /**
     * A later definition keeps the rows and the offsets. Only an updated REFRESH USING accepts the sources' present
     * columns, unless no change has been read yet, which leaves nothing to go on from.
     */
    private RefreshState custom() {
        shape(definition.columns());
        CustomRefresh refresh = new CustomRefresh(context, table, true);
        checkSources(refresh.read());
        Map<Long, Long> old = table.find(Offsets.class).map(Offsets::byTable).orElse(Map.of());
        Map<Long, Long> offsets = new HashMap<>();
        Map<String, RefreshState.Seen> sources = RefreshState.seen(refresh.read());
        boolean goesOn = old.values().stream().anyMatch(offset -> offset > 0);
        if (goesOn
                && before != null
                && words(before.get(Definition.DynamicTable.class)).equals(words(definition))) {
            sources.putAll(state().sources());
        }
        for (Entry source : refresh.followed()) {
            if (goesOn && !old.containsKey(source.id()) && !isReplacement(source)) {
                throw addedSource(source);
            }
            ChangeLog.start(context, source);
            offsets.put(source.id(), old.containsKey(source.id()) ? old.get(source.id()) : start(source));
            if (isReplacement(source)) {
                sources.put(
                        source.name().sql(), state().sources().get(source.name().sql()));
            }
        }
        context.transaction().save(table.with(new Offsets(offsets)));
        return state().redefined("CUSTOM_INCREMENTAL", null, sources, false);
    }

    private boolean isReplacement(Entry source) {
        RefreshState.Seen known = state().sources().get(source.name().sql());
        return known != null && known.id() != source.id();
    }

    /** The next refresh would ask for the changes since the last. No page says what it gets where there are some. */
    private EngineException addedSource(Entry source) {
        return source.options().flag("CHANGE_TRACKING", false)
                ? EngineException.unsupported("adding a CHANGES source to a custom incremental table")
                : CustomRefresh.failure("Change tracking is not enabled on '" + source.name()
                        + "' for the time since the last refresh of '" + table.name()
                        + "'. Recreate the dynamic table.");
    }

    /** From zero every row is replayed as an insert; a backfilled table starts now, or where its stream stands. */
    private long start(Entry source) {
        if (definition.startAtStream() == null) {
            return definition.backfillFrom() == null ? 0 : context.transaction().readVersion();
        }
        Entry stream = context.require(ObjectKind.STREAM, definition.startAtStream());
        if (StreamState.readableTable(context, stream).id() != source.id()) {
            throw EngineException.unsupported(
                    "START AT with a stream on a table other than the one read through CHANGES");
        }
        return StreamState.offset(stream);
    }

    private RefreshState state() {
        return before != null
                ? RefreshState.of(before)
                : new RefreshState("", null, Map.of(), false, null, context.now(), 0, null);
    }

    private void checkSources(Collection<Entry> read) {
        for (Entry source : read) {
            if (source.kind() == ObjectKind.STREAM || Context.isTemporary(source)) {
                throw Errors.refused(
                        "A dynamic table cannot read a stream or a temporary table, as " + source.name() + " is.");
            }
            boolean circular = source.name().equals(table.name())
                    || (source.kind() == ObjectKind.DYNAMIC_TABLE
                            && Chains.above(context, source).stream()
                                    .anyMatch(other -> other.name().equals(table.name())));
            if (circular) {
                throw Errors.refused("The dynamic table " + table.name() + " would read itself.");
            }
        }
    }

    /** Creates the storage, or changes it as far as CREATE OR ALTER may. New columns are NULL until the next refresh. */
    private void shape(List<Definition.Column> columns) {
        if (before == null) {
            table = context.transaction()
                    .save(Storage.create(context, table, columns, List.of()).with(state()));
            return;
        }
        StoredTable stored = before.get(StoredTable.class);
        List<Definition.Column> old = stored.columns();
        ColumnEdits.checkOrder(old, columns);
        for (Definition.Column column : columns) {
            Optional<Definition.Column> existing = stored.column(column.name());
            if (existing.isEmpty()) {
                stored = Storage.addColumn(context, stored, column, "NULL");
            } else if (!existing.get().type().equals(column.type())) {
                throw Errors.refused("CREATE OR ALTER cannot change the type of column " + column.name() + " from "
                        + existing.get().type() + " to " + column.type() + ".");
            }
        }
        for (Definition.Column column : old) {
            if (columns.stream().noneMatch(kept -> kept.name().equals(column.name()))) {
                stored = Storage.dropColumn(context, stored, column.name());
            }
        }
        List<Definition.Column> commented = new ArrayList<>(stored.columns());
        for (int index = 0; index < columns.size(); index++) {
            Definition.Column kept = commented.get(index);
            commented.set(
                    index,
                    new Definition.Column(
                            kept.name(),
                            kept.type(),
                            kept.notNull(),
                            kept.defaultValue(),
                            columns.get(index).comment()));
        }
        table = context.transaction().save(table.with(stored.withColumns(commented, false)));
    }

    private void backfill(Name name) {
        Entry source = context.access().require(context.lookUp(ObjectKind.TABLE, name), "SELECT");
        StoredTable rows =
                source.find(StoredTable.class).orElseThrow(() -> Errors.wrongKind(source.kind(), ObjectKind.TABLE));
        RowWriter writer = new RowWriter(context, table);
        for (Definition.Column column : writer.table().columns()) {
            if (rows.column(column.name())
                    .filter(found -> found.type().is(column.type().kind()))
                    .isEmpty()) {
                throw Errors.refused("The backfill table " + source.name() + " has no column " + column.name()
                        + " of the type " + column.type() + ".");
            }
        }
        writer.append("select " + writer.table().columnList("") + " from " + rows.table());
    }
}
