package dev.firn.local.driver;

import dev.firn.local.api.Engine;
import dev.firn.local.api.EngineException;
import dev.firn.local.api.Session;
import dev.firn.local.engine.LocalEngine;
import dev.firn.local.server.LocalServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** A state folder that this JVM holds, with its engine and server. It closes when its last user leaves. */
final class Host implements Engine {
    private static final Map<Path, Host> OPEN = new ConcurrentHashMap<>();
    private static final Duration RETRY = Duration.ofMillis(50);

    private final Path folder;
    private final FolderLock lock;
    private final LocalServer server;
    private final CompletableFuture<Engine> engine = new CompletableFuture<>();
    private int users = 1;

    private Host(Path folder, FolderLock lock, int port) throws IOException {
        this.folder = folder;
        this.lock = lock;
        this.server = LocalServer.start(this, folder, port, signIn -> {});
    }

    static Lease lease(Path stateFolder, Duration timeout) throws SQLException {
        return lease(stateFolder, timeout, 0);
    }

    /** Joins this JVM's host or a running server, or else opens the folder once it is free. */
    static Lease lease(Path stateFolder, Duration timeout, int port) throws SQLException {
        try {
            Path folder =
                    (Files.isDirectory(stateFolder) ? stateFolder : Files.createDirectories(stateFolder)).toRealPath();
            long start = System.nanoTime();
            boolean told = false;
            while (true) {
                Optional<Lease> lease = tryLease(folder, port);
                if (lease.isPresent()) {
                    return lease.get();
                }
                Duration waited = Duration.ofNanos(System.nanoTime() - start);
                if (waited.compareTo(timeout) >= 0 || Thread.currentThread().isInterrupted()) {
                    throw new SQLException(
                            "The local warehouse " + folder + " is held by " + FolderLock.holder(folder)
                                    + ". Try again when that has finished, or share the warehouse with `firn serve`.",
                            "08004");
                }
                if (!told && waited.toSeconds() >= 1) {
                    System.err.println("Waiting for " + FolderLock.holder(folder) + ", which holds " + folder);
                    told = true;
                }
                LockSupport.parkNanos(RETRY.toNanos());
            }
        } catch (IOException problem) {
            throw new SQLException(
                    "Cannot open the local warehouse " + stateFolder.toAbsolutePath() + ": " + problem,
                    "58030",
                    problem);
        }
    }

    private static Optional<Lease> tryLease(Path folder, int port) throws IOException {
        Host host = OPEN.get(folder);
        if (host != null && host.retain()) {
            return Optional.of(new Lease(host.server.endpoint(), host));
        }
        Optional<FolderLock> lock = FolderLock.tryAcquire(folder);
        if (lock.isEmpty()) {
            return FolderLock.announced(folder).map(endpoint -> new Lease(endpoint, null));
        }
        try {
            host = new Host(folder, lock.get(), port);
        } catch (IOException | RuntimeException problem) {
            lock.get().close();
            throw problem;
        }
        host.openEngine();
        OPEN.put(folder, host);
        return Optional.of(new Lease(host.server.endpoint(), host));
    }

    /** On a thread of its own: Snowflake's driver takes about as long to start, and the two can overlap. */
    private void openEngine() {
        var unused = engine.completeAsync(this::open, task -> new Thread(task, "firn-open").start())
                .whenComplete((opened, problem) -> UnpackedLibrary.unlink());
    }

    private Engine open() {
        String system = System.getProperty("os.name") + " " + System.getProperty("os.arch");
        if (!system.matches("Linux (amd64|aarch64)|Mac.* aarch64|Windows.* amd64")) {
            // DuckDB's jar has no library for any other. It would look for an installed one too, but print a stack
            // trace.
            System.loadLibrary("duckdb_java");
        }
        return LocalEngine.open(folder);
    }

    void awaitEngine() throws SQLException {
        try {
            engine.join();
        } catch (CompletionException failed) {
            if (failed.getCause() instanceof EngineException known) {
                throw new SQLException(known.getMessage(), known.sqlState(), known.code(), known);
            }
            if (failed.getCause() instanceof LinkageError) {
                throw new SQLException(
                        "The local engine cannot run here: DuckDB's library for %s on %s is missing or does not load, as on Intel Macs, Windows on Arm and Alpine Linux. Use another machine or a Debian container; commands for Snowflake still work."
                                .formatted(System.getProperty("os.name"), System.getProperty("os.arch")),
                        "08001",
                        failed.getCause());
            }
            throw new SQLException("The local engine did not start: " + failed.getCause(), "08001", failed.getCause());
        }
    }

    FolderLock lock() {
        return lock;
    }

    LocalServer server() {
        return server;
    }

    @Override
    public Session connect(Login login) {
        if (!retain()) {
            throw new EngineException(390_111, "08004", "The local warehouse has closed.");
        }
        try {
            Session session = engine.join().connect(login);
            session.afterClose(this::release);
            return session;
        } catch (RuntimeException problem) {
            release();
            throw problem;
        }
    }

    @Override
    public void tick() {
        engine.join().tick();
    }

    @Override
    public void close() {
        OPEN.remove(folder, this);
        try (lock;
                server) {
            Engine opened = engine.exceptionally(problem -> null).join();
            if (opened != null) {
                opened.close();
            }
        } catch (IOException problem) {
            throw EngineException.storage("Cannot release " + folder + ": " + problem, problem);
        }
    }

    private synchronized boolean retain() {
        return users > 0 && ++users > 0;
    }

    void release() {
        boolean last;
        synchronized (this) {
            last = --users == 0;
        }
        if (last) {
            close();
        }
    }
}
