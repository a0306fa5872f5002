package dev.firn.local.api;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One client's conversation with the engine. Runs one statement at a time. */
public interface Session extends AutoCloseable {
    /** Where unqualified names point, and the settings that a driver mirrors, MULTI_STATEMENT_COUNT and the latest statement's id. */
    record State(
            String role,
            @Nullable String database,
            @Nullable String schema,
            @Nullable String warehouse,
            ZoneId zone,
            boolean autocommit,
            int statementCount,
            String lastQueryId) {}

    /**
     * Runs exactly one statement.
     *
     * @param binds values for its {@code ?} marks, of the classes that {@link Result} lists
     * @throws EngineException if it fails or is refused
     */
    Result run(String sql, List<? extends @Nullable Object> binds);

    default Result run(String sql) {
        return run(sql, List.of());
    }

    /** Runs one INSERT for each row of values, all or none, and adds up the counts. */
    default Result runForEach(String sql, List<List<@Nullable Object>> rows) {
        throw EngineException.unsupported("array binds");
    }

    State state();

    /** What CURRENT_SESSION answers. */
    long id();

    /** From any thread: makes the statement now running fail, if there is one. */
    void cancel();

    /** From any thread: rolls back the session's transaction, if it has kept another waiting. */
    void abortIfBlocking();

    /** Leaves work until the session has closed. */
    void afterClose(Runnable work);

    /** Rolls back an open transaction. */
    @Override
    void close();
}
