package dev.firn.local.store;

import dev.firn.local.api.EngineException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * A transaction's work in DuckDB, which begins with its first change.
 *
 * <p>Snowflake undoes only the statement that failed, while DuckDB aborts the whole transaction and has no savepoints.
 * So the SQL of the statements that succeeded is kept, and is run again if the transaction goes on after a failure.
 */
final class Journal {
    private final Store store;
    private final List<String> done = new ArrayList<>();
    private boolean open;
    private boolean needsReplay;

    Journal(Store store) {
        this.store = store;
    }

    long execute(String sql, RunningStatement statement) {
        replayIfNeeded();
        if (!open) {
            store.writer().execute("begin");
            open = true;
        }
        long changed = guarded(() -> store.writer().execute(sql, statement));
        done.add(sql);
        return changed;
    }

    /** Sees the changes so far. */
    <T> T query(String sql, Duck.Reader<T> reader, RunningStatement statement) {
        if (!open) {
            return store.reader().query(sql, reader, statement);
        }
        replayIfNeeded();
        return guarded(() -> store.writer().query(sql, reader, statement));
    }

    /** For SQL that wrote a file, and must not write it again. */
    void forgetLast() {
        done.remove(done.size() - 1);
    }

    int savepoint() {
        return done.size();
    }

    void undoTo(int savepoint) {
        needsReplay |= done.size() > savepoint;
        done.subList(savepoint, done.size()).clear();
    }

    /** Commits the rows together with the catalog and the history. */
    void commit(AccountCatalog catalog, List<Event> events) {
        replayIfNeeded();
        boolean hasRows = open;
        open = true;
        store.commit(catalog, events, hasRows);
        open = false;
    }

    /** Rolls back what has not been committed. */
    void end() {
        if (open) {
            rollBack();
        }
        open = false;
        needsReplay = false;
        done.clear();
    }

    private void rollBack() {
        try {
            store.writer().execute("rollback");
        } catch (EngineException alreadyGone) {
            // A failed commit has rolled back by itself, and its error is the one to report.
        }
    }

    private <T> T guarded(Supplier<T> call) {
        needsReplay = true;
        T result = call.get();
        needsReplay = false;
        return result;
    }

    private void replayIfNeeded() {
        if (needsReplay) {
            rollBack();
            store.writer().execute("begin");
            done.forEach(store.writer()::execute);
            needsReplay = false;
        }
    }
}
