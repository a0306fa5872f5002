package dev.firn.schema;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.Comparator;
import java.util.Locale;

/**
 * One definition. Unlike an {@link Id}, it tells a table from a view of its name, and one overload from another.
 *
 * @param signature a routine's argument types in brackets; otherwise empty
 */
public record ObjectKey(ObjectKind kind, Name name, String signature) implements Comparable<ObjectKey> {
    /** What a global privilege is on. */
    public static final ObjectKey ACCOUNT = new ObjectKey(ObjectKind.DATABASE, Name.of(), "");

    private static final Comparator<ObjectKey> ORDER =
            Comparator.comparing(ObjectKey::name).thenComparing(ObjectKey::kind).thenComparing(ObjectKey::signature);

    public Id id() {
        return Id.of(kind, name);
    }

    /** As DROP, ALTER and GRANT name it, such as {@code table silver.orders}. */
    @Override
    public String toString() {
        return equals(ACCOUNT)
                ? "account"
                : Names.words(kind) + " " + name.display() + signature.toLowerCase(Locale.ROOT);
    }

    @Override
    public int compareTo(ObjectKey other) {
        return ORDER.compare(this, other);
    }
}
