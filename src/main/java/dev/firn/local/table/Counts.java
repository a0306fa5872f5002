package dev.firn.local.table;

import dev.firn.local.store.Stored;
import dev.firn.sql.tree.Dml;

/** How many rows a statement inserted, updated and deleted. */
@Stored("row_counts(inserted, updated, deleted)")
public record Counts(long inserted, long updated, long deleted) {
    public static final Counts NONE = new Counts(0, 0, 0);

    long of(Dml.Action action) {
        return switch (action) {
            case INSERT -> inserted;
            case UPDATE -> updated;
            case DELETE -> deleted;
        };
    }
}
