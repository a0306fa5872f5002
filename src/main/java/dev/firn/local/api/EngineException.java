package dev.firn.local.api;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failed statement, with the error number and SQL state that a client sees. */
public final class EngineException extends RuntimeException {
    /** Ours, not Snowflake's: the statement uses something that the engine does not model. */
    public static final int UNSUPPORTED = 999_001;

    /** Ours, not Snowflake's: the local files cannot be opened, read or written. */
    public static final int STORAGE = 999_002;

    /** Ours, not Snowflake's: the statement or its result is beyond a stated limit of the engine. */
    public static final int LIMIT = 999_003;

    /** Ours, not Snowflake's: the engine has gone wrong on a statement that it took to be within its model. */
    public static final int FAULT = 999_004;

    private static final long serialVersionUID = 1L;

    private final int code;
    private final String sqlState;
    private transient @Nullable Uncaught uncaught;

    /** An exception of Snowflake Scripting, by the name that a handler gives, and with what SQLERRM says of it. */
    public record Uncaught(String name, String message) {}

    public EngineException(int code, String sqlState, String message) {
        super(message);
        this.code = code;
        this.sqlState = sqlState;
    }

    /** A refusal that says nothing about Snowflake. {@code what} is a noun phrase. */
    public static EngineException unsupported(String what) {
        return new EngineException(
                UNSUPPORTED,
                "0A000",
                "The local engine does not model " + what + ". The statement may be fine on Snowflake; to skip it"
                        + " locally, put '-- firn:snowflake-only <reason>' on the line before it.");
    }

    public static EngineException storage(String message) {
        return new EngineException(STORAGE, "58030", message);
    }

    public static EngineException storage(String message, Throwable cause) {
        EngineException failure = storage(message);
        failure.initCause(cause);
        return failure;
    }

    public static EngineException sessionGone() {
        return new EngineException(
                390_111, "08003", "Session no longer exists. New login required to access the service.");
    }

    public static EngineException statementCount(int actual, int desired) {
        return new EngineException(
                8,
                "0A000",
                "Actual statement count " + actual + " did not match the desired statement count " + desired + ".");
    }

    public static EngineException cancelled() {
        return new EngineException(604, "57014", "SQL execution canceled");
    }

    public static EngineException limit(String message) {
        return new EngineException(LIMIT, "54000", message);
    }

    /** An error that Snowflake raises before it runs anything. */
    public static EngineException compilation(int code, String sqlState, String message) {
        return new EngineException(code, sqlState, "SQL compilation error:\n" + message);
    }

    /** A failure on its way out of a Scripting block. {@code place} is empty, or starts with a space. */
    public static EngineException uncaught(int code, String sqlState, Uncaught exception, String place) {
        EngineException failure = new EngineException(
                code,
                sqlState,
                "Uncaught exception of type '" + exception.name() + "'" + place + " : " + exception.message());
        failure.uncaught = exception;
        return failure;
    }

    public Optional<Uncaught> uncaught() {
        return Optional.ofNullable(uncaught);
    }

    public int code() {
        return code;
    }

    public String sqlState() {
        return sqlState;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
