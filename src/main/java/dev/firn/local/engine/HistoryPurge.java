package dev.firn.local.engine;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Arguments;
import dev.firn.local.session.Context;
import dev.firn.local.session.Features;
import dev.firn.local.session.Removal;
import dev.firn.local.stage.ScratchFolder;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Offsets;
import dev.firn.local.store.StoredTable;
import dev.firn.local.stream.StreamState;
import dev.firn.local.table.ChangeLog;
import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * SYSTEM$PURGE_HISTORY does at once what Snowflake does when Time Travel and Fail-safe run out: the current database's
 * old rows, and every dropped object, leave the disk. It answers with the streams and dynamic tables whose unread
 * changes hold old rows back, a line each.
 */
final class HistoryPurge {
    private HistoryPurge() {}

    static void register(Features features) {
        features.addSystemFunction("SYSTEM$PURGE_HISTORY", DataType.TEXT, HistoryPurge::run);
    }

    private static String run(Context context, Arguments given) {
        given.only("");
        if (context.transaction().isOpen() || context.transaction().isWriting()) {
            throw EngineException.limit("SYSTEM$PURGE_HISTORY cannot run inside a transaction. Commit first.");
        }
        Name database = context.qualify(ObjectKind.SCHEMA, Name.of("PUBLIC")).parent();
        return context.transaction().alone(() -> {
            Removal.purge(context, Instant.MAX);
            SortedSet<String> holders = context.transaction().write(() -> purgeTables(context, database));
            context.history().redact();
            ScratchFolder.clear(context);
            context.store().rewriteFile();
            return String.join("\n", holders);
        });
    }

    private static SortedSet<String> purgeTables(Context context, Name database) {
        SortedSet<String> holders = new TreeSet<>();
        for (Entry table : context.catalog()
                .all()
                .filter(entry -> entry.isInside(database)
                        && entry.find(StoredTable.class).isPresent())
                .toList()) {
            Map<String, Long> offsets = new HashMap<>();
            for (Entry reader : context.catalog().all().toList()) {
                reader.find(Offsets.class)
                        .map(found -> found.byTable().get(table.id()))
                        .ifPresent(
                                offset -> offsets.put(reader.name().sql(), advanced(context, reader, table, offset)));
            }
            List<Long> holding = ChangeLog.purge(context, context.latest(table), offsets.values());
            offsets.values().retainAll(holding);
            holders.addAll(offsets.keySet());

            // A dynamic table's totals keep values of rows that have left their group. Its next refresh makes new ones.
            context.transaction()
                    .execute("drop table if exists "
                            + table.get(StoredTable.class).totals());
            context.transaction().save(context.latest(table).without("totals_basis"));
        }
        return holders;
    }

    /** An append-only stream shows the same rows from any offset before its first insert, so it is moved up to there. */
    private static long advanced(Context context, Entry reader, Entry table, long offset) {
        if (!reader.options().flag("APPEND_ONLY", false)
                || reader.find(StreamState.class)
                        .filter(state -> state.tableId() == table.id() && !state.initialRows())
                        .isEmpty()) {
            return offset;
        }
        long later = new ChangeLog(
                        table.get(StoredTable.class),
                        offset,
                        context.transaction().readVersion())
                .beforeFirstInsert(context);
        context.transaction().save(reader.with(new Offsets(Map.of(table.id(), later))));
        return later;
    }
}
