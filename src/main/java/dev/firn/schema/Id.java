package dev.firn.schema;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.Comparator;

/** What tells objects apart: tables, views, streams and dynamic tables share one set of names, other kinds do not. */
public record Id(ObjectKind family, Name name) implements Comparable<Id> {
    public static Id of(ObjectKind kind, Name name) {
        return new Id(kind.isRelation() ? ObjectKind.TABLE : kind, name);
    }

    public static Id relation(Name name) {
        return new Id(ObjectKind.TABLE, name);
    }

    @Override
    public int compareTo(Id other) {
        return Comparator.comparing(Id::name).thenComparing(Id::family).compare(this, other);
    }

    @Override
    public String toString() {
        return name.display();
    }
}
