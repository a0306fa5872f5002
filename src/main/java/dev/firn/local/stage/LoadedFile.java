package dev.firn.local.stage;

import dev.firn.local.session.Listing;
import dev.firn.local.store.Stored;
import dev.firn.sql.Name;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A line of load history, saved in the transaction that has the file's rows.
 *
 * @param location the stage's id or the bucket, which with the name identifies the file
 * @param written the file's time on disk, by which an untouched file is known without reading it
 * @param truncations how often the table had been truncated by then
 * @param pipe null for a COPY statement
 */
@Stored("loaded_file(location, name, size, written, content_key, at, truncations, pipe, tally)")
record LoadedFile(
        String location,
        String name,
        long size,
        Instant written,
        String contentKey,
        Instant at,
        int truncations,
        @Nullable Name pipe,
        Tally tally) {
    /** What became of a file's records. */
    @Stored("load_tally(parsed, loaded, errors, error_limit, first_fault)")
    record Tally(
            long parsed,
            long loaded,
            long errors,
            long errorLimit,
            @Nullable Fault firstFault) {
        static Tally failed(int code, String message) {
            return new Tally(0, 0, 1, 1, new Fault(code, message, 1, 1, 1, null));
        }

        boolean isFailure() {
            return errors > 0 && loaded == 0;
        }

        @Nullable
        Object ofFault(Listing.Cell<Fault> part) {
            return firstFault == null ? null : part.of(firstFault);
        }

        String status() {
            return isFailure() ? "LOAD_FAILED" : errors > 0 ? "PARTIALLY_LOADED" : "LOADED";
        }
    }
}
