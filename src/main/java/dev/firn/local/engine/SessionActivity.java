package dev.firn.local.engine;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Context;
import dev.firn.local.session.Removal;
import dev.firn.local.store.OpenTransaction;
import dev.firn.local.store.RunningStatement;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Statement;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Lets one thread at a time work in a session, and others stop it. Those never wait for the session's statement: they
 * leave the rollback to whichever thread has the session next.
 */
final class SessionActivity {
    private static final String TIMEOUT = "STATEMENT_TIMEOUT_IN_SECONDS";
    private static final long LONGEST_TIMEOUT = 604_800;

    private final Context context;
    private final ReentrantLock busy = new ReentrantLock();
    private final AtomicReference<@Nullable OpenTransaction> doomed = new AtomicReference<>();
    private volatile boolean terminated;

    /** The transaction that was rolled back behind the client's back, until the client ends it too. */
    private @Nullable OpenTransaction aborted;

    SessionActivity(Context context) {
        this.context = context;
    }

    Context context() {
        return context;
    }

    /** Runs a client's statement within its time limits. */
    <T> T run(Supplier<T> work) {
        busy.lock();
        try {
            RunningStatement statement = start();
            Future<?> timeout = statement.cancelAfter(timeoutSeconds());
            boolean wasOpen = context.transaction().isOpen();
            try {
                rollBackIfDoomed(true);
                if (terminated) {
                    throw EngineException.sessionGone();
                }
                return work.get();
            } catch (EngineException failure) {
                statement.requireNotCancelled();
                throw failure;
            } finally {
                timeout.cancel(false);
                rollBackIfDoomed(wasOpen);
            }
        } finally {
            busy.unlock();
            settle();
        }
    }

    private RunningStatement start() {
        return context.transaction()
                .startStatement(
                        Duration.ofSeconds(Long.parseLong(context.settings().parameter("LOCK_TIMEOUT"))));
    }

    /** The lower of the session's and its warehouse's, where zero stands for the longest. */
    private long timeoutSeconds() {
        long ofWarehouse = Optional.ofNullable(context.settings().current(ObjectKind.WAREHOUSE))
                .flatMap(name -> context.stored(ObjectKind.WAREHOUSE, Name.of(name)))
                .map(warehouse -> warehouse.options().number(TIMEOUT, 0))
                .orElse(0L);
        return LongStream.of(ofWarehouse, Long.parseLong(context.settings().parameter(TIMEOUT)))
                .filter(seconds -> seconds > 0)
                .min()
                .orElse(LONGEST_TIMEOUT);
    }

    /** Snowflake does not say what follows an abort. If statements went on, they would commit half of the work. */
    void requireNotAborted(Statement statement) {
        OpenTransaction lost = aborted;
        if (statement == Command.Transaction.COMMIT || statement == Command.Transaction.ROLLBACK) {
            aborted = null;
        }
        if (lost != null && statement != Command.Transaction.ROLLBACK) {
            throw new EngineException(
                    2,
                    "25000",
                    "Transaction " + lost.id()
                            + " was aborted, and its changes were undone. Run ROLLBACK, then repeat it.");
        }
    }

    boolean isRunning() {
        return busy.isLocked();
    }

    void cancel() {
        context.transaction().statement().cancel();
    }

    void abort(OpenTransaction transaction) {
        doomed.set(transaction);
        cancel();
        settle();
    }

    /** Ends the session's work, and refuses whatever it sends afterwards. */
    void terminate() {
        terminated = true;
        cancel();
        context.transaction().visible().ifPresent(this::abort);
    }

    private void settle() {
        if (doomed.get() != null && busy.tryLock()) {
            try {
                rollBackIfDoomed(true);
            } finally {
                busy.unlock();
            }
        }
    }

    /** A transaction that began within the cancelled statement is not one that the client would go on with. */
    private void rollBackIfDoomed(boolean isKnownToClient) {
        OpenTransaction transaction = doomed.getAndSet(null);
        if (transaction != null && context.transaction().visible().equals(Optional.of(transaction))) {
            context.transaction().rollback();
            aborted = isKnownToClient ? transaction : null;
        }
    }

    void end() {
        busy.lock();
        try {
            start();
            Removal.endSession(context);
        } finally {
            busy.unlock();
        }
    }
}
