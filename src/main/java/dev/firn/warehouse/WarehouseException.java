package dev.firn.warehouse;

import dev.firn.failure.Failure;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import net.snowflake.client.api.exception.SnowflakeSQLException;

/** The warehouse refused a statement, or could not be reached. */
public final class WarehouseException extends Failure {
    private static final long serialVersionUID = 1L;
    private static final int LOCK_TIMEOUT = 625;
    private static final int INVALID_IDENTIFIER = 904;
    private static final int DOES_NOT_EXIST = 2003;
    private static final int CANNOT_BE_SHOWN = 2043;
    private static final int INSUFFICIENT_PRIVILEGES = 3001;

    private final SQLException failure;
    private final boolean connectionFailure;

    private WarehouseException(String message, SQLException failure, boolean connectionFailure) {
        this(
                connectionFailure || isLockTimeout(failure) ? Kind.UNFINISHED : Kind.FINDING,
                new Account(connectionFailure ? "unreachable" : "statement-refused", "", message, ""),
                failure,
                connectionFailure);
    }

    private WarehouseException(Kind kind, Account account, SQLException failure, boolean connectionFailure) {
        super(kind, account, false);
        initCause(failure);
        this.failure = failure;
        this.connectionFailure = connectionFailure;
    }

    public static WarehouseException of(SQLException failure) {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        // Class 08 is a connection exception; the driver reports its own network errors as 58030.
        return new WarehouseException(
                String.valueOf(failure.getMessage()), failure, state.startsWith("08") || state.equals("58030"));
    }

    public static WarehouseException connecting(String environment, SQLException failure) {
        return new WarehouseException("cannot connect to " + environment + ": " + failure.getMessage(), failure, true);
    }

    static boolean isLockTimeout(SQLException failure) {
        return failure.getErrorCode() == LOCK_TIMEOUT;
    }

    static WarehouseException blocked(SQLException timeout, Optional<Locks.LockHolder> holder, String options) {
        Account account = new Account(
                "table-locked",
                "",
                "gave up waiting for %s."
                        .formatted(holder.map(Locks.LockHolder::description).orElse(Locks.UNSEEN)),
                String.valueOf(timeout.getMessage()).lines().toList(),
                List.of(),
                holder.map(seen -> seen.remedy(options)).orElse(Locks.UNSEEN_REMEDY));
        return new WarehouseException(Kind.UNFINISHED, account, timeout, false);
    }

    /** True if the warehouse was not reached; false if it answered with an error. */
    public boolean isConnectionFailure() {
        return connectionFailure;
    }

    /** For a caller that carries on after a refusal, which it cannot without a connection. */
    public void rethrowIfUnreachable() {
        if (connectionFailure) {
            throw this;
        }
    }

    /** What the warehouse said, on one line. */
    public String oneLine() {
        return getMessage().replace('\n', ' ');
    }

    /** Whether the statement named something that does not exist or that the role cannot see. */
    public boolean isMissingObject() {
        return errorCode() == DOES_NOT_EXIST || errorCode() == CANNOT_BE_SHOWN;
    }

    public boolean isMissingColumn() {
        return errorCode() == INVALID_IDENTIFIER;
    }

    /** Whether the role sees the object and lacks the privilege that the statement needs. */
    public boolean isDenied() {
        return errorCode() == INSUFFICIENT_PRIVILEGES;
    }

    /** Snowflake's error number, such as 91421. */
    public int errorCode() {
        return failure.getErrorCode();
    }

    public String sqlState() {
        return Objects.requireNonNullElse(failure.getSQLState(), "");
    }

    public Optional<String> queryId() {
        return failure instanceof SnowflakeSQLException snowflake
                ? Optional.ofNullable(snowflake.getQueryId()).filter(id -> !id.isBlank() && !id.equals("unknown"))
                : Optional.empty();
    }
}
