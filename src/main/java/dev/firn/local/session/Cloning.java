package dev.firn.local.session;

import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One CREATE ... CLONE.
 *
 * @param source the object that it names
 * @param copies by the id of each object that is cloned, its copy as it starts out: with its own id and name
 */
public record Cloning(
        Entry source, Map<Long, Entry> copies, @Nullable PastPoint point) {
    /** The id of an object's copy, or its own if it is not cloned. */
    public long idOf(long original) {
        Entry copy = copies.get(original);
        return copy == null ? original : copy.id();
    }

    /** The name of what a reference leads to in the clone. */
    public Name nameOf(Entry original) {
        return copies.getOrDefault(original.id(), original).name();
    }

    /** Whether a schema or a database is cloned, rather than one object. */
    public boolean isOfContainer() {
        return source.kind() == ObjectKind.DATABASE || source.kind() == ObjectKind.SCHEMA;
    }
}
