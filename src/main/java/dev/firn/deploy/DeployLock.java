package dev.firn.deploy;

import dev.firn.project.DeploySettings;
import dev.firn.sql.Name;
import dev.firn.warehouse.LockRow;
import dev.firn.warehouse.LockRow.Holder;
import dev.firn.warehouse.Locks;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Lets one deploy at a time work on a database.
 *
 * <p>Snowflake enforces no keys, so an INSERT cannot be the test. It does run UPDATEs of one table one after the
 * other, so of two conditional UPDATEs on a single row only one matches. The lock is a lease by the warehouse's clock.
 * Every write names the holder's token, so a deploy that has lost its lease can no longer change the record.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/transactions#resource-locking">Resource locking</a>
 */
final class DeployLock {
    private static final String FREE = "token = null, holder = null, acquired_at = null, expires_at = null";

    private final Target target;
    private final String table;
    private final String extension;
    private final String token = UUID.randomUUID().toString();
    private final Heartbeat heartbeat;

    /** The second connection is opened only if the lock is held long enough to need renewing. */
    DeployLock(Target target, Supplier<Warehouse> secondConnection) {
        DeploySettings settings = target.settings();
        this.target = target;
        this.table = LockRow.table(target.schema()).sql();
        this.extension = "expires_at = dateadd(second, " + settings.lockLease().toSeconds() + ", sysdate())";
        this.heartbeat =
                new Heartbeat(settings.lockLease().dividedBy(4), secondConnection, this::renew, target.progress());
    }

    /** Waits for the lock, and returns what its earlier holders left. If this throws, the lock is not held. */
    Memory acquire(Warehouse warehouse, String holder) {
        DeploySettings settings = target.settings();
        PollingWait wait = new PollingWait(settings.lockWait(), settings.poll());
        String announced = "";
        // An expired lease is taken only at the second look, in case its renewal was merely queued behind a statement.
        boolean expired = false;
        while (!tryAcquire(warehouse, holder, expired)) {
            Optional<Holder> other = read(warehouse).holder();
            expired = other.filter(Holder::expired).isPresent();
            if (other.isPresent() && !expired) {
                if (wait.isOver()) {
                    throw held(other.get());
                }
                if (!other.get().token().equals(announced)) {
                    announced = other.get().token();
                    target.progress()
                            .accept("Waiting up to %d s for the lock, held for %s"
                                    .formatted(
                                            settings.lockWait().toSeconds(),
                                            other.get().description()));
                }
            }
            wait.pause();
        }
        heartbeat.start();
        try {
            return read(warehouse).memory().map(MemoryFormat::read).orElse(Memory.EMPTY);
        } catch (RuntimeException e) {
            release(warehouse);
            throw e;
        }
    }

    /** Extends the lease. False if it has been lost. */
    boolean renew(Warehouse warehouse) {
        return warehouse.execute("update " + table + " set " + extension + " where token = ?", token) > 0;
    }

    /** Makes sure that the lock is still this deploy's before it changes anything more. */
    void confirm(Warehouse warehouse) {
        if (!renew(warehouse)) {
            throw lost();
        }
    }

    Memory remember(Warehouse warehouse, Memory memory) {
        String since = memory.isUnfinished() ? "coalesce(unfinished_since, sysdate())" : "null";
        String sql = "update %s set memory = ?, unfinished_since = %s, %s where token = ?";
        if (warehouse.execute(sql.formatted(table, since, extension), MemoryFormat.write(memory), token) == 0) {
            throw lost();
        }
        return memory;
    }

    void release(Warehouse warehouse) {
        abandon();
        clear(warehouse, target.schema(), token);
    }

    /** Stops renewing, so that the lease runs out. */
    void abandon() {
        heartbeat.stop();
    }

    /** Frees the lock if it is still held under this token. What deploys remember is kept. */
    static boolean clear(Warehouse warehouse, Name schema, String token) {
        String sql = "update " + LockRow.table(schema).sql() + " set " + FREE + " where token = ?";
        return warehouse.execute(sql, token) > 0;
    }

    private boolean tryAcquire(Warehouse warehouse, String holder, boolean takeOver) {
        String sql = """
                update %s set token = ?, holder = ?, acquired_at = sysdate(), %s
                where token is null%s\
                """.formatted(table, extension, takeOver ? " or expires_at < sysdate()" : "");
        try {
            return warehouse.execute(sql, token, holder) > 0;
        } catch (WarehouseException e) {
            if (!e.isMissingObject()) {
                throw e;
            }
        }
        // Table and row come from one statement, so neither a race nor a kill can leave two rows or none.
        warehouse.execute("""
                create table if not exists %s as
                select null::varchar as token, null::varchar as holder, null::timestamp_ntz as acquired_at,
                    null::timestamp_ntz as expires_at, null::timestamp_ntz as unfinished_since, null::varchar as memory\
                """.formatted(table));
        return warehouse.execute(sql, token, holder) > 0;
    }

    private LockRow read(Warehouse warehouse) {
        String name = LockRow.table(target.schema()).display();
        return LockRow.read(warehouse, target.schema())
                .orElseThrow(() -> new DeployException(
                        "lock-damaged",
                        name + " has lost its row",
                        List.of(),
                        "drop " + name + " and deploy again, which creates it anew."));
    }

    private DeployException held(Holder holder) {
        return new DeployException(
                "lock-held",
                "%s is locked for %s".formatted(target.environment(), holder.description()),
                List.of(
                        "Held since %s. The lease ends at %s unless the holder renews it."
                                .formatted(Locks.time(holder.since()), Locks.time(holder.expiresAt())),
                        "Nothing was changed."),
                "try again when it has finished. If it is dead, %s clears the lock at once."
                        .formatted(target.command("unlock")));
    }

    private DeployException lost() {
        return new DeployException(
                "lock-lost",
                "this command no longer holds the lock on " + target.environment(),
                List.of("Its lease ran out or someone cleared it, so it stopped. Root tasks may still be suspended."),
                "run " + target.command("migrate") + ", which finishes whatever is left.");
    }
}
