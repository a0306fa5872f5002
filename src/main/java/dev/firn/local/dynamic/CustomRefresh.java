package dev.firn.local.dynamic;

import dev.firn.local.api.EngineException;
import dev.firn.local.query.Translator;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Parsed;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Offsets;
import dev.firn.local.store.StoredTable;
import dev.firn.local.table.ChangeLog;
import dev.firn.local.table.Counts;
import dev.firn.local.table.Writes;
import dev.firn.sql.Name;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Dml;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Statement;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Runs the DML of REFRESH USING on the changes since the last refresh.
 * See https://docs.snowflake.com/en/user-guide/dynamic-tables/custom-incrementalization
 */
final class CustomRefresh implements Refresher, Translator.Refresh {
    private final Context context;
    private final Entry table;
    private final Translator translator;
    private final Map<Long, Long> offsets;
    private final Map<Long, Entry> followed = new LinkedHashMap<>();
    private final Supplier<Counts> work;

    CustomRefresh(Context context, Entry table, boolean checkingOnly) {
        this.context = context;
        this.table = table;
        this.offsets = table.find(Offsets.class).map(Offsets::byTable).orElse(Map.of());
        this.translator =
                (checkingOnly ? new Translator(context).checkingOnly() : new Translator(context)).refreshing(this);
        Statement statement =
                Parsed.statement(table.get(Definition.DynamicTable.class).body());
        if (statement instanceof Dml.Insert insert && insert.overwrite()) {
            throw EngineException.unsupported("INSERT OVERWRITE in REFRESH USING");
        }
        if (!(statement instanceof Dml dml)
                || dml instanceof Dml.Update
                || dml instanceof Dml.Delete
                || !dml.target().name().equals(Name.of("SELF"))) {
            throw Errors.refused("REFRESH USING takes exactly one MERGE INTO SELF or INSERT INTO SELF.");
        }
        this.work = Writes.plan(context, translator, table, dml);
    }

    @Override
    public Entry self() {
        return table;
    }

    @Override
    public DuckQuery changes(Entry source, Relation.Changes kind) {
        StoredTable stored = source.find(StoredTable.class)
                .orElseThrow(() -> EngineException.unsupported(
                        "CHANGES on a " + source.kind().words()));
        followed.put(source.id(), source);
        return new ChangeLog(
                        stored,
                        offsets.getOrDefault(source.id(), 0L),
                        context.transaction().writeVersion())
                .forRefresh(kind);
    }

    @Override
    public Collection<Entry> read() {
        return translator.read();
    }

    /** The tables that are read through CHANGES. */
    Collection<Entry> followed() {
        return followed.values();
    }

    @Override
    public Done apply() {
        RefreshState state = RefreshState.of(table);
        read().stream()
                .filter(source -> source.find(StoredTable.class).isPresent())
                .forEach(source -> checkSource(state, source));
        boolean changed = followed.isEmpty()
                ? state.refreshed() == null || !RefreshState.seen(read()).equals(state.sources())
                : followed().stream()
                        .anyMatch(source ->
                                RefreshState.Seen.of(source).changed() > offsets.getOrDefault(source.id(), 0L));
        if (!changed) {
            return Done.NO_DATA;
        }
        Counts counts = work.get();
        long reached = context.transaction().writeVersion();
        Offsets moved = new Offsets(followed.keySet().stream().collect(Collectors.toMap(id -> id, id -> reached)));
        ChangeLog.pruneAtCommit(
                context, context.transaction().save(context.latest(table).with(moved)));
        return new Done("CUSTOM_INCREMENTAL", counts);
    }

    private void checkSource(RefreshState state, Entry source) {
        RefreshState.Seen before = state.sources().get(source.name().sql());
        boolean isFollowed = followed.containsKey(source.id());
        if (isFollowed && (before == null || before.id() != source.id())) {
            throw failure("'" + source.name() + "' was replaced, so its changes are lost. Recreate the dynamic table.");
        }
        if (before != null
                && before.id() == source.id()
                && before.shape() != RefreshState.Seen.of(source).shape()) {
            throw failure("The columns of '" + source.name()
                    + "' have changed. Apply CREATE OR ALTER with an updated REFRESH USING.");
        }
        if (isFollowed && state.refreshed() != null && state.refreshed().isPastRetention(context, source)) {
            throw failure("The changes of '" + source.name()
                    + "' since the last refresh are past its retention period. Recreate the dynamic table.");
        }
    }

    static EngineException failure(String message) {
        return new EngineException(91_930, "22000", message);
    }
}
