package dev.firn.local.driver;

import dev.firn.local.server.Endpoint;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a local warehouse open while someone signs in to it.
 *
 * @param host null if the warehouse is served by another process
 */
record Lease(Endpoint endpoint, @Nullable Host host) implements AutoCloseable {
    /** Throws the reason why the engine did not open, if it did not. */
    void checkOpened() throws SQLException {
        if (host != null) {
            host.awaitEngine();
        }
    }

    @Override
    public void close() {
        if (host != null) {
            host.release();
        }
    }
}
