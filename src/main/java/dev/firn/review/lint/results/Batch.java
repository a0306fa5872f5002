package dev.firn.review.lint.results;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Rows that stem from a stream, as far as a MERGE cares.
 *
 * @param stream where they come from
 * @param key the columns in which they are unique; empty if nothing has reduced them
 * @param ranks the columns that hold a ROW_NUMBER, each with the columns of its partition
 * @param mayBeStale whether a row can be an older version than the one that the target has
 * @param isTotal whether the rows are sums or counts, which have no versions
 */
record Batch(
        String stream, Optional<Set<String>> key, Map<String, Set<String>> ranks, boolean mayBeStale, boolean isTotal) {
    Batch uniqueIn(Set<String> columns) {
        return new Batch(stream, Optional.of(columns), ranks, mayBeStale, isTotal);
    }

    Batch notUnique() {
        return new Batch(stream, Optional.empty(), Map.of(), mayBeStale, isTotal);
    }

    Batch current() {
        return new Batch(stream, key, ranks, false, isTotal);
    }

    /** The rows of another relation that these pick out. */
    Batch picking() {
        return new Batch(stream, key, ranks, mayBeStale, false);
    }
}
