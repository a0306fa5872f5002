package dev.firn.local.store;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Every object of the account at one moment. Changing it gives a new catalog. */
public final class AccountCatalog {
    private final SortedMap<Long, Entry> entries;

    AccountCatalog(SortedMap<Long, Entry> entries) {
        this.entries = entries;
    }

    public Optional<Entry> byId(long id) {
        return Optional.ofNullable(entries.get(id));
    }

    /** In order of creation. */
    public Stream<Entry> all() {
        return entries.values().stream();
    }

    public Stream<Entry> all(ObjectKind kind) {
        return all().filter(entry -> entry.kind() == kind);
    }

    /** The entries that hold a full name. Tables, views, streams and dynamic tables share their names. */
    public Stream<Entry> named(ObjectKind kind, Name name) {
        return all().filter(entry ->
                (entry.kind() == kind || (kind.isRelation() && entry.kind().isRelation()))
                        && entry.name().equals(name));
    }

    AccountCatalog with(Entry entry) {
        SortedMap<Long, Entry> changed = new TreeMap<>(entries);
        changed.put(entry.id(), entry);
        return new AccountCatalog(changed);
    }

    AccountCatalog without(long id) {
        SortedMap<Long, Entry> changed = new TreeMap<>(entries);
        changed.remove(id);
        return new AccountCatalog(changed);
    }
}
