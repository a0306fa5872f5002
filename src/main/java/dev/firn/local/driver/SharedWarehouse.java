package dev.firn.local.driver;

import dev.firn.local.server.Endpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Properties;

/** A local warehouse kept open for other processes, which find it through a file in its state folder. */
public final class SharedWarehouse implements AutoCloseable {
    private final Host host;
    private final Path secretFile;

    private SharedWarehouse(Host host, Path secretFile) {
        this.host = host;
        this.secretFile = secretFile;
    }

    /**
     * Takes the warehouse that a {@link LocalDriver} URL names.
     *
     * @param port zero for any free one
     */
    public static SharedWarehouse open(String url, int port) throws SQLException, IOException {
        Path folder = LocalDriver.folder(url);
        Lease lease = Host.lease(folder, LocalDriver.patience(new Properties()), port);
        Host host = lease.host();
        if (host == null) {
            throw new SQLException(
                    "The local warehouse is already served by " + FolderLock.holder(folder) + " on " + lease.endpoint()
                            + ". Use that one, or stop it first.",
                    "08004");
        }
        try {
            lease.checkOpened();
            host.lock().announce(lease.endpoint());
        } catch (SQLException | IOException problem) {
            lease.close();
            throw problem;
        }
        return new SharedWarehouse(host, folder.resolve(FolderLock.SERVER_FILE));
    }

    public Endpoint endpoint() {
        return host.server().endpoint();
    }

    public Path secretFile() {
        return secretFile;
    }

    /** Ends the sessions of clients that are gone, then runs whatever has fallen due. */
    public void tick() throws IOException {
        host.server().tidy();
        host.tick();
    }

    /** Ends every session and releases the folder. */
    @Override
    public void close() throws IOException {
        try {
            host.lock().withdraw();
            host.server().endSessions();
        } finally {
            host.release();
        }
    }
}
