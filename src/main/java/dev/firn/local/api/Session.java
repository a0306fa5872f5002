package dev.firn.local.api;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One client's conversation with the engine. Runs one statement at a time. */
public interface Session extends AutoCloseable {
    /** Where unqualified names point, and the settings that a driver mirrors. */
    record State(
            String role,
            @Nullable String database,
            @Nullable String schema,
            @Nullable String warehouse,
            ZoneId zone,
            boolean autocommit) {}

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

    State state();

    /** Rolls back an open transaction. */
    @Override
    void close();
}
