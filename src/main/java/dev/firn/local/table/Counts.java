package dev.firn.local.table;

import dev.firn.local.store.Stored;
import dev.firn.sql.tree.Dml;

/** How many rows a statement inserted, updated and deleted, and how many of those updated it joined more than once. */
@Stored("row_counts(inserted, updated, deleted, multi_joined)")
public record Counts(long inserted, long updated, long deleted, long multiJoined) {
    public Counts(long inserted, long updated, long deleted) {
        this(inserted, updated, deleted, 0);
    }

    public static final Counts NONE = new Counts(0, 0, 0);

    long of(Dml.Action action) {
        return switch (action) {
            case INSERT -> inserted;
            case UPDATE -> updated;
            case DELETE -> deleted;
        };
    }
}
