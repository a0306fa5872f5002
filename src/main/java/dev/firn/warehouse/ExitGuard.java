package dev.firn.warehouse;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * On Ctrl-C, cancels a session's statement and rolls back its transaction. Snowflake would go on with the one and keep
 * the locks of the other.
 */
final class ExitGuard implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final long REPEAT_MILLIS = 200;

    private final Connection connection;
    private final ReentrantLock busy = new ReentrantLock();
    private final Thread onExit = new Thread(this::stopInTime, "firn-exit");
    private volatile @Nullable Statement running;
    private volatile boolean stopping;

    ExitGuard(Connection connection) {
        this.connection = connection;
    }

    void install() {
        try {
            Runtime.getRuntime().addShutdownHook(onExit);
        } catch (IllegalStateException exiting) {
            // A session that is opened on the way out is there to clean up.
        }
    }

    /** The command's thread runs on during the exit, and after the rollback each of its statements would commit alone. */
    void enter(Statement statement) throws SQLException {
        busy.lock();
        running = statement;
        if (stopping) {
            leave();
            throw new SQLException("The command was interrupted.", "08003");
        }
    }

    void leave() {
        running = null;
        busy.unlock();
    }

    /** A warehouse that does not answer must not hold up the exit. */
    private void stopInTime() {
        CompletableFuture.runAsync(this::stop, task -> new Thread(task, "firn-cancel").start())
                .completeOnTimeout(null, TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    private void stop() {
        stopping = true;
        try {
            do {
                cancel(running);
            } while (!busy.tryLock(REPEAT_MILLIS, TimeUnit.MILLISECONDS));
            try (Statement statement = connection.createStatement()) {
                statement.execute("rollback");
            } finally {
                busy.unlock();
            }
        } catch (SQLException gone) {
            // The session has ended, or cannot be reached.
        } catch (IllegalStateException exiting) {
            // The rollback has run. After a process's first statement the driver adds an exit hook, too late by now.
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static void cancel(@Nullable Statement statement) {
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException ended) {
            // It has closed by itself.
        }
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException exiting) {
            stopInTime();
        }
    }
}
