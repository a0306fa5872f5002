package dev.firn.local.store;

import dev.firn.local.api.EngineException;
import java.sql.SQLException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A client's statement while it runs. Any thread may cancel it: it then fails at its next step, or within DuckDB. */
public final class RunningStatement {
    private static final long REPEAT_MILLIS = 50;
    private static final ScheduledThreadPoolExecutor TIMER = timer();

    private volatile String id = "";
    private volatile @Nullable EngineException cancellation;
    private java.sql.@Nullable Statement inDuck;

    private static ScheduledThreadPoolExecutor timer() {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, task -> {
            Thread thread = new Thread(task, "firn-timeouts");
            thread.setDaemon(true);
            return thread;
        });
        timer.setRemoveOnCancelPolicy(true);
        return timer;
    }

    public String id() {
        return id;
    }

    /** The first id given stays, since later ones belong to the steps of a block or a procedure. */
    public void identify(String queryId) {
        if (id.isEmpty()) {
            id = queryId;
        }
    }

    public void cancel() {
        cancel(EngineException.cancelled());
    }

    private synchronized void cancel(EngineException reason) {
        if (cancellation == null) {
            cancellation = reason;
            interruptDuck();
        }
    }

    /** https://docs.snowflake.com/en/sql-reference/parameters#statement-timeout-in-seconds */
    public Future<?> cancelAfter(long seconds) {
        return TIMER.schedule(
                () -> cancel(new EngineException(
                        630,
                        "57014",
                        "Statement reached its statement or warehouse timeout of " + seconds
                                + " second(s) and was canceled.")),
                seconds,
                TimeUnit.SECONDS);
    }

    public boolean isCancelled() {
        return cancellation != null;
    }

    public void requireNotCancelled() {
        EngineException reason = cancellation;
        if (reason != null) {
            throw reason;
        }
    }

    synchronized void enterDuck(java.sql.Statement statement) {
        requireNotCancelled();
        inDuck = statement;
    }

    synchronized void leaveDuck() {
        inDuck = null;
    }

    /** Again and again, since DuckDB forgets an interruption that comes before it has begun to execute. */
    private synchronized void interruptDuck() {
        if (inDuck != null) {
            try {
                inDuck.cancel();
            } catch (SQLException ended) {
                // It has closed by itself.
            }
            var unused = TIMER.schedule(this::interruptDuck, REPEAT_MILLIS, TimeUnit.MILLISECONDS);
        }
    }
}
