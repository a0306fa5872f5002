package dev.firn.local.stream;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Context;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Offsets;
import dev.firn.local.store.Stored;
import dev.firn.local.table.Freshness;
import dev.firn.sql.ObjectKind;
import java.util.Collection;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a stream is on. Its offset is kept beside this, in the entry's {@link Offsets}.
 *
 * @param tableName as it was at creation, for messages once the table is gone
 * @param initialRows whether the next read gives the rows that the table had at the offset, instead of changes
 */
@Stored("stream_state(table_id, table_name, initial_rows)")
public record StreamState(long tableId, String tableName, boolean initialRows) {
    public static long offset(Entry stream) {
        return Objects.requireNonNull(stream.get(Offsets.class)
                .byTable()
                .get(stream.get(StreamState.class).tableId()));
    }

    /** The stream's table, if the stream can still be read. */
    public static Entry readableTable(Context context, Entry stream) {
        StreamState state = stream.get(StreamState.class);
        Entry table = context.catalog()
                .byId(state.tableId())
                .orElseThrow(() -> new EngineException(
                        91_901,
                        "22000",
                        "Base table '" + state.tableName() + "' dropped, cannot read from stream '" + stream.name()
                                + "'."));
        if (isStale(context, stream)) {
            throw new EngineException(
                    91_111,
                    "22000",
                    "Stream '" + stream.name() + "' has become stale: its offset is outside the retention period of '"
                            + table.name() + "'. Recreate the stream.");
        }
        return table;
    }

    /** Whether a table that it follows, itself or through a view, is gone or no longer has its changes. */
    static boolean isStale(Context context, Entry stream) {
        return stream.get(Offsets.class).byTable().keySet().stream()
                .anyMatch(id -> context.catalog()
                        .byId(id)
                        .map(table -> table.kind() != ObjectKind.VIEW
                                && stream.get(Freshness.class).isStale(context, table))
                        .orElse(true));
    }

    /** The tables that it follows. */
    static Stream<Entry> tables(Context context, Entry stream) {
        return stream.get(Offsets.class).byTable().keySet().stream()
                .flatMap(id -> context.catalog().byId(id).stream())
                .filter(table -> table.kind() != ObjectKind.VIEW);
    }

    static Offsets at(long offset, Collection<Long> sources) {
        return new Offsets(sources.stream().distinct().collect(Collectors.toMap(id -> id, id -> offset)));
    }
}
