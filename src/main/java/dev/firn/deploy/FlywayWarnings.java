package dev.firn.deploy;

import java.util.function.Consumer;
import org.flywaydb.core.api.logging.Log;
import org.flywaydb.core.api.logging.LogCreator;

/** Flyway's log for the command line: warnings are passed on, and the rest is said better by the callback. */
public final class FlywayWarnings implements LogCreator, Log {
    // Flyway's loggers are static, so the thread is all that tells one deploy from another.
    private static final ThreadLocal<Consumer<String>> LISTENER = ThreadLocal.withInitial(() -> message -> {});

    /** Flyway creates this class by name. */
    public FlywayWarnings() {}

    static void sendTo(Consumer<String> listener) {
        LISTENER.set(listener);
    }

    static void stop() {
        LISTENER.remove();
    }

    @Override
    public Log createLogger(Class<?> owner) {
        return this;
    }

    @Override
    public void warn(String message) {
        LISTENER.get().accept("warning: " + message);
    }

    @Override
    public void debug(String message) {}

    @Override
    public void info(String message) {}

    @Override
    public void notice(String message) {}

    /** Each error that stops Flyway is thrown as well. */
    @Override
    public void error(String message) {}

    @Override
    public void error(String message, Exception cause) {}
}
