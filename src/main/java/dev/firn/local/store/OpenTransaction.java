package dev.firn.local.store;

import dev.firn.local.api.EngineException;
import dev.firn.sql.Name;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** What other sessions can see of a transaction that has begun, writes or waits. Reading it needs no gate. */
public final class OpenTransaction {
    private final String user;
    private final long session;
    private final Instant started;
    private final List<TableLock> locks = new CopyOnWriteArrayList<>();
    private volatile @Nullable String waitingQuery;
    private volatile boolean explicit;
    private volatile boolean blocking;

    /** A table that the transaction has written, and the statement that first did. */
    public record TableLock(Name table, Instant acquired, String queryId) {}

    OpenTransaction(String user, long session, Instant started) {
        this.user = user;
        this.session = session;
        this.started = started;
    }

    /** Like Snowflake's, the time of its start in nanoseconds. */
    public long id() {
        return AccountClock.micros(started) * 1000;
    }

    public String user() {
        return user;
    }

    public long session() {
        return session;
    }

    public Instant started() {
        return started;
    }

    public List<TableLock> locks() {
        return List.copyOf(locks);
    }

    /** The id of its statement that waits for the writer. */
    public Optional<String> waitingQuery() {
        return Optional.ofNullable(waitingQuery);
    }

    /** False for that of a single statement under AUTOCOMMIT. */
    public boolean isExplicit() {
        return explicit;
    }

    /** Whether another has had to wait for it. */
    public boolean isBlocking() {
        return blocking;
    }

    void markExplicit() {
        explicit = true;
    }

    void markBlocking() {
        blocking = true;
    }

    void waitIn(@Nullable String queryId) {
        waitingQuery = queryId;
    }

    void lock(Name table, Instant now, String queryId) {
        if (locks.stream().noneMatch(held -> held.table().equals(table))) {
            locks.add(new TableLock(table, now, queryId));
        }
    }

    /** Snowflake's error for a statement that has waited for this transaction as long as LOCK_TIMEOUT allows. */
    EngineException refusal(String queryId, Duration limit) {
        String held = locks.stream()
                .findFirst()
                .map(lock -> "Statement '%s' has locked table '%s'"
                        .formatted(lock.queryId(), lock.table().last()))
                .orElse("A statement has locked the local warehouse");
        return new EngineException(
                625,
                "57014",
                "%s in transaction %d and this lock has not yet been released.\nYour statement '%s' was aborted because waiting for this lock is limited to %d seconds."
                        .formatted(held, id(), queryId, limit.toSeconds()));
    }
}
