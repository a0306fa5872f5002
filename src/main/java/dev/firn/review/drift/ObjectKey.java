package dev.firn.review.drift;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.Comparator;
import java.util.Locale;

/**
 * An object, in whichever database.
 *
 * @param name {@code schema.object}; one part for a schema or a warehouse
 * @param signature a routine's argument types in brackets; otherwise empty
 */
public record ObjectKey(ObjectKind kind, Name name, String signature) implements Comparable<ObjectKey> {
    private static final Comparator<ObjectKey> ORDER =
            Comparator.comparing(ObjectKey::name).thenComparing(ObjectKey::kind).thenComparing(ObjectKey::signature);

    static ObjectKey of(ObjectKind kind, Name name) {
        return new ObjectKey(kind, name, "");
    }

    /** What a routine's overloads have in common. */
    ObjectKey unsigned() {
        return of(kind, name);
    }

    /** As DROP, ALTER and GRANT name it, such as {@code table silver.orders}. */
    @Override
    public String toString() {
        return kind.words().toLowerCase(Locale.ROOT) + " " + name.display() + signature;
    }

    @Override
    public int compareTo(ObjectKey other) {
        return ORDER.compare(this, other);
    }
}
