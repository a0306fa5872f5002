package dev.firn.local.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.local.server.Endpoint;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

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

    /** A complete URL for Snowflake's stock driver, with the secret and with these connection properties. */
    public String url(Map<String, String> properties) {
        Endpoint endpoint = host.server().endpoint();
        Map<String, String> all = new TreeMap<>(Map.of("user", "FIRN", "JDBC_QUERY_RESULT_FORMAT", "JSON"));
        all.putAll(properties);
        all.put("password", endpoint.secret());
        StringBuilder url = new StringBuilder(endpoint.url());
        all.forEach((name, value) -> url.append('&').append(name).append('=').append(URLEncoder.encode(value, UTF_8)));
        return url.toString();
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
