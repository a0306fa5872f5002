package dev.firn.local.store;

import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** For a stream or a custom incremental table: the version up to which it has read each table's changes, by table id. */
@Stored("offsets(by_table)")
public record Offsets(Map<Long, Long> byTable) {
    /** The oldest offset that anything holds in a table, if anything reads its changes. */
    public static Optional<Long> oldest(AccountCatalog catalog, long tableId) {
        return catalog.everything()
                .flatMap(entry -> entry.find(Offsets.class).stream())
                .flatMap(offsets -> Stream.ofNullable(offsets.byTable().get(tableId)))
                .min(Comparator.naturalOrder());
    }
}
