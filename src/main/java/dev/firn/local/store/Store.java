package dev.firn.local.store;

import dev.firn.local.api.EngineException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The open state folder, shared by every session.
 *
 * <p>Statements run one at a time, behind a gate, and one transaction writes at a time. Others read what was last
 * committed, which is Snowflake's isolation level; where Snowflake would lock a table, they wait for the whole store.
 */
public final class Store implements AutoCloseable {
    private final Path folder;
    private final Duck reader;
    private final Duck writer;
    private final AccountClock clock;
    private final ReentrantLock gate = new ReentrantLock(true);
    private final Condition changed = gate.newCondition();
    private final List<Event> unsaved = new ArrayList<>();
    private volatile AccountCatalog committed;
    private AccountCatalog saved;
    private long version;
    private long lastId;
    private int batches;
    private @Nullable Transaction writing;

    private Store(Path folder, Duck writer) {
        this.folder = folder;
        this.writer = writer;
        CatalogTables.prepare(writer, () -> StateFolder.mark(folder));
        CatalogTables.Counters counters = CatalogTables.counters(writer);
        this.clock = counters.clock();
        this.version = counters.version();
        this.lastId = counters.lastId();
        this.committed = CatalogTables.catalog(writer);
        this.saved = committed;
        this.reader = writer.another();
    }

    public static Store open(Path stateFolder) {
        Path folder = StateFolder.prepare(stateFolder);
        Duck duck = Duck.open(folder);
        try {
            return new Store(folder, duck);
        } catch (RuntimeException failure) {
            duck.close();
            throw failure;
        }
    }

    /** The state folder. DuckDB can reach no file outside it. */
    public Path folder() {
        return folder;
    }

    public AccountClock clock() {
        return clock;
    }

    /** Runs work with no other statement in between, except while it waits. */
    public <T> T gated(Supplier<T> work) {
        gate.lock();
        try {
            return work.get();
        } finally {
            gate.unlock();
        }
    }

    /** Waits, letting other statements run, until the condition holds or the time is up. Returns whether it holds. */
    public boolean await(BooleanSupplier condition, Duration limit) {
        return gated(() -> {
            try {
                long nanos = limit.toNanos();
                while (!condition.getAsBoolean()) {
                    if (nanos <= 0) {
                        return false;
                    }
                    nanos = changed.awaitNanos(nanos);
                }
                return true;
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
                throw new EngineException(604, "57014", "SQL execution canceled");
            }
        });
    }

    /** Makes a change that someone may be waiting for. */
    public void announce(Runnable change) {
        gated(() -> {
            change.run();
            changed.signalAll();
            return true;
        });
    }

    /** Runs work during which commits that change no rows stay in memory, to be saved with the next one that does. */
    public void batch(Runnable work) {
        announce(() -> batches++);
        try {
            work.run();
        } finally {
            announce(() -> batches--);
        }
        new Transaction(this).write(() -> {
            writer.execute(CatalogTables.forgettingEvents(clock.now()));
            return true;
        });
    }

    /** Adds to the history now, and to the file with the next commit that succeeds. */
    public void remember(Event event) {
        announce(() -> unsaved.add(event));
    }

    AccountCatalog committed() {
        return committed;
    }

    long version() {
        return version;
    }

    long nextId() {
        return ++lastId;
    }

    Duck reader() {
        return reader;
    }

    Duck writer() {
        return writer;
    }

    List<Event> unsaved() {
        return unsaved;
    }

    void awaitTurn(Transaction transaction, Duration limit) {
        if (!await(() -> writing == null || writing.equals(transaction), limit)) {
            throw new EngineException(
                    625,
                    "57014",
                    "The statement was aborted after waiting " + limit.toSeconds()
                            + " seconds for another session's open transaction.");
        }
    }

    void claim(@Nullable Transaction transaction) {
        announce(() -> writing = transaction);
    }

    /** Commits the catalog and the history together with the rows in the writer's open transaction, if it has one. */
    void commit(AccountCatalog catalog, List<Event> events, boolean open) {
        if (open || batches == 0) {
            Instant now = clock.now();
            List<Event> kept = Stream.concat(unsaved.stream(), events.stream())
                    .filter(event -> event.expires().isAfter(now))
                    .toList();
            String saving =
                    CatalogTables.saving(saved, catalog, kept, new CatalogTables.Counters(version + 1, lastId, clock));
            writer.execute((open ? "" : "begin;\n") + saving + ";\ncommit");
            saved = catalog;
            unsaved.clear();
        } else {
            unsaved.addAll(events);
        }
        committed = catalog;
        version++;
    }

    @Override
    public void close() {
        announce(() -> {
            try (writer;
                    reader) {
                writing = null;
            }
        });
    }
}
