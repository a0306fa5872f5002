package dev.firn.local.store;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@link Event}s that a transaction sees: those in the file, those still in memory, and its own. */
public record EventHistory(Store store, Transaction transaction) {
    /** The details of unexpired events, oldest first; of one object and one key where those are given. */
    public <T extends Record> List<T> of(Class<T> type, @Nullable Long subject, @Nullable String key) {
        return of(type, subject, key, store.clock().now());
    }

    /** Those that outlive a later time, which for a history kept a fixed time are the recent ones. */
    public <T extends Record> List<T> outliving(Class<T> type, Instant time) {
        return of(type, null, null, Collections.max(List.of(time, store.clock().now())));
    }

    /** Cuts the values of rows out of the history's messages. */
    public void redact() {
        // The first commit also saves the events that were only in memory.
        transaction.execute(CatalogTables.forgettingEvents(store.clock().now()));
        transaction.execute(CatalogTables.REDACTING_EVENTS);
    }

    private <T extends Record> List<T> of(Class<T> type, @Nullable Long subject, @Nullable String key, Instant now) {
        return transaction.query(CatalogTables.selectingEvents(type, subject, key, now), rows -> {
            List<T> found = new ArrayList<>();
            while (rows.next()) {
                found.add(StoredJson.read(rows.getString(1), type));
            }
            Stream.concat(store.unsaved().stream(), transaction.recorded().stream())
                    .filter(event ->
                            type.isInstance(event.detail()) && event.expires().isAfter(now))
                    .filter(event ->
                            (subject == null || subject == event.subject()) && (key == null || key.equals(event.key())))
                    .forEach(event -> found.add(type.cast(event.detail())));
            return found;
        });
    }
}
