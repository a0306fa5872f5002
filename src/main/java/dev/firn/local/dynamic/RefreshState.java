package dev.firn.local.dynamic;

import dev.firn.local.store.Entry;
import dev.firn.local.store.Stored;
import dev.firn.local.store.StoredTable;
import dev.firn.local.table.Freshness;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Fragment;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a dynamic table's refreshes stand.
 *
 * @param mode the refresh mode, with AUTO decided
 * @param sources the tables, views and functions behind it, by full name, as they were at its last refresh
 * @param reinitialize whether its definition has changed since then
 * @param refreshed when it last succeeded; null until it is initialized
 * @param failures scheduled refreshes that have failed in a row
 */
@Stored("refresh_state(mode, mode_reason, sources, reinitialize, refreshed, attempted, failures, suspension)")
record RefreshState(
        String mode,
        @Nullable String modeReason,
        Map<String, Seen> sources,
        boolean reinitialize,
        @Nullable Freshness refreshed,
        Instant attempted,
        int failures,
        @Nullable Suspension suspension) {
    /** A table's identity, last change and shape; for a view or function, a hash of its text stands for the change. */
    @Stored("refresh_source(id, changed, shape)")
    record Seen(long id, long changed, int shape) {
        private static final int NO_ROWS = -1;

        static Seen of(Entry table) {
            if (table.kind() == ObjectKind.VIEW || table.kind() == ObjectKind.FUNCTION) {
                Fragment text = table.kind() == ObjectKind.VIEW
                        ? table.get(Definition.View.class).query()
                        : table.get(Definition.Routine.class).body();
                return new Seen(table.id(), text.text().hashCode(), NO_ROWS);
            }
            StoredTable stored = table.get(StoredTable.class);
            return new Seen(table.id(), stored.versions().changed(), stored.shape());
        }

        boolean hasRows() {
            return shape != NO_ROWS;
        }
    }

    /** Why and when scheduled refreshes stopped. */
    @Stored("suspension(reason, at)")
    record Suspension(String reason, Instant at) {}

    static RefreshState of(Entry table) {
        return table.get(RefreshState.class);
    }

    static Map<String, Seen> seen(Collection<Entry> read) {
        Map<String, Seen> sources = new TreeMap<>();
        read.stream()
                .filter(entry -> entry.kind() != ObjectKind.STREAM)
                .forEach(entry -> sources.put(entry.name().sql() + entry.variant(), Seen.of(entry)));
        return sources;
    }

    RefreshState succeeded(Map<String, Seen> read, Freshness now) {
        return new RefreshState(mode, modeReason, read, false, now, now.at(), 0, suspension);
    }

    RefreshState failed(Instant at, int inARow) {
        return new RefreshState(mode, modeReason, sources, reinitialize, refreshed, at, inARow, suspension);
    }

    RefreshState suspended(@Nullable Suspension why) {
        return new RefreshState(
                mode, modeReason, sources, reinitialize, refreshed, attempted, why == null ? 0 : failures, why);
    }

    RefreshState redefined(String newMode, @Nullable String reason, Map<String, Seen> read, boolean changed) {
        return new RefreshState(
                newMode, reason, read, reinitialize || changed, refreshed, attempted, failures, suspension);
    }
}
