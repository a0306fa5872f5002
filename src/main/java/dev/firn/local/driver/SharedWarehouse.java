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
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** A local warehouse kept open for other processes, which find it through a file in its state folder. */
public final class SharedWarehouse implements AutoCloseable {
    private final Host host;
    private final Path secretFile;
    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(2);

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
        Lease lease = Host.lease(folder, LocalDriver.timeout(new Properties()), port);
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
        all.keySet().removeIf(name -> name.startsWith(BootstrapScript.PATH));
        all.put("password", endpoint.secret());
        StringBuilder url = new StringBuilder(endpoint.url());
        all.forEach((name, value) -> url.append('&').append(name).append('=').append(URLEncoder.encode(value, UTF_8)));
        return url.toString();
    }

    public Path secretFile() {
        return secretFile;
    }

    /**
     * From now on, runs whatever falls due and ends the sessions of clients that are gone. Each has a thread, since a
     * schedule may be waiting for such a client's transaction.
     *
     * @param problems told once of each failure that keeps recurring
     */
    public void keepTime(Consumer<Exception> problems) {
        everySecond(host::tick, problems);
        everySecond(host.server()::tidy, problems);
    }

    private void everySecond(Chore chore, Consumer<Exception> problems) {
        AtomicReference<String> reported = new AtomicReference<>("");
        Runnable guarded = () -> {
            try {
                chore.run();
                reported.set("");
            } catch (IOException | RuntimeException problem) {
                if (!problem.toString().equals(reported.getAndSet(problem.toString()))) {
                    problems.accept(problem);
                }
            }
        };
        var unused = timer.scheduleWithFixedDelay(guarded, 0, 1, TimeUnit.SECONDS);
    }

    /** Ends every session, lets a scheduled run finish and releases the folder. */
    @Override
    public void close() throws IOException {
        timer.shutdown();
        try {
            host.lock().withdraw();
            host.server().endSessions();
            timer.awaitTermination(1, TimeUnit.DAYS);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } finally {
            host.release();
        }
    }

    private interface Chore {
        void run() throws IOException;
    }
}
