package dev.firn.local.session;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.store.AccountClock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ids of a session's statements, and the results of the latest. An id holds the time at which its statement began. */
public final class RecentQueries {
    private static final int RESULTS_KEPT = 50;
    private static final int ROWS_KEPT = 10_000;

    private final List<String> ids = new ArrayList<>();
    private final Map<String, Result> results = new LinkedHashMap<>();
    private final Map<String, Record> notes = new LinkedHashMap<>();
    private String running = "";

    /** When the statement of this id began. */
    public static Instant began(String id) {
        try {
            return AccountClock.instant(UUID.fromString(id).getMostSignificantBits());
        } catch (IllegalArgumentException notAnId) {
            throw missing(id);
        }
    }

    Result run(Instant now, long session, Supplier<Result> statement) {
        String outer = running;
        String id = new UUID(AccountClock.micros(now), session).toString();
        running = id;
        try {
            Result result = statement.get();
            results.values().removeIf(earlier -> earlier.rows().size() > ROWS_KEPT);
            results.put(id, result);
            return result;
        } finally {
            running = outer;
            ids.add(id);
            if (ids.size() > RESULTS_KEPT) {
                results.remove(ids.remove(0));
            }
        }
    }

    /** Keeps something about the statement now running, for a later one of the session to ask. The oldest notes go. */
    public void note(Record note) {
        notes.put(running, note);
        if (notes.size() > RESULTS_KEPT) {
            notes.remove(notes.keySet().iterator().next());
        }
    }

    /** The note of that statement or, with no id, the latest of its type. */
    public <T extends Record> Optional<T> noted(Class<T> type, @Nullable String id) {
        return (id == null ? notes.values().stream() : Stream.ofNullable(notes.get(id)))
                .filter(type::isInstance)
                .map(type::cast)
                .reduce((earlier, later) -> later);
    }

    /** The id of the statement now running. */
    public String running() {
        return running;
    }

    /** LAST_QUERY_ID: -1 is the latest statement that has ended. */
    public @Nullable String before(long place) {
        if (place >= 0 || place < -RESULTS_KEPT) {
            throw EngineException.unsupported("LAST_QUERY_ID of anything but the last " + RESULTS_KEPT + " statements");
        }
        return -place > ids.size() ? null : ids.get(ids.size() + (int) place);
    }

    public Result result(String id) {
        Result result = results.get(id);
        if (result == null) {
            throw id.matches("[0-9a-f-]{36}")
                    ? EngineException.unsupported(
                            "RESULT_SCAN of a statement that failed, ran in another session or lies too far back")
                    : missing(id);
        }
        return result;
    }

    private static EngineException missing(String id) {
        return new EngineException(709, "02000", "Statement " + id + " not found");
    }
}
