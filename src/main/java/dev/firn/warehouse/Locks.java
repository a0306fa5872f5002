package dev.firn.warehouse;

import dev.firn.failure.Failure;
import dev.firn.sql.Name;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The locks that transactions hold or wait for. Snowflake shows any role but ACCOUNTADMIN only those of its own user.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/show-locks">SHOW LOCKS</a>
 */
public final class Locks {
    static final String UNSEEN = "a task or another user";
    static final String UNSEEN_REMEDY =
            "Repeat the command when that has ended. ACCOUNTADMIN sees it with `show locks in account`.";

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final List<Row> locks;
    private final Map<Long, Row> transactions = new HashMap<>();

    /**
     * A transaction, and the first of the tables that it has locked.
     *
     * @param owner its user and session, in words
     */
    public record LockHolder(long transaction, String owner, String table, Instant since) {
        public String description() {
            return "transaction %d of %s, which has held %s since %s".formatted(transaction, owner, table, time(since));
        }

        /** The options are those that point a command at the environment. */
        public String remedy(String options) {
            return "Wait for it, or if its client is dead, end it with `firn sql 'select system$abort_transaction(%d)'%s`."
                    .formatted(transaction, options);
        }
    }

    private Locks(List<Row> locks) {
        this.locks = locks;
    }

    /** A moment as messages about locks show it. */
    public static String time(Instant instant) {
        return TIME.format(instant);
    }

    public static Locks read(Warehouse warehouse) {
        Locks seen = new Locks(warehouse.query("show locks in account"));
        if (!seen.locks.isEmpty()) {
            // Only the role that is shown every user's locks is shown their sessions.
            String scope = seen.locks.get(0).shown("session").isPresent() ? " in account" : "";
            warehouse.query("show transactions" + scope).forEach(row -> seen.transactions.put(row.number("id"), row));
        }
        return seen;
    }

    /** The clients that have held a table of this database since before a time, oldest first. A task ends by itself. */
    public List<LockHolder> clientsSince(Name database, Instant time) {
        return holders(resource -> resource.startsWith(database + ".")).stream()
                .filter(holder -> holder.since().isBefore(time))
                .filter(holder -> Optional.ofNullable(transactions.get(holder.transaction()))
                        .filter(open -> !open.text("user").equals("SYSTEM"))
                        .isPresent())
                .toList();
    }

    /**
     * For a command that waits for a task, which does not have the command's LOCK_TIMEOUT: tells of a lock that is
     * older than the wait.
     *
     * @throws Failure if there is one, and the wait has outlasted that timeout
     */
    public static void giveUpIfHeldSince(Warehouse warehouse, Instant start) {
        for (LockHolder holder : read(warehouse).clientsSince(warehouse.database(), start)) {
            long limit = warehouse
                    .queryOne("show parameters like 'LOCK_TIMEOUT' in session")
                    .number("value");
            if (start.plusSeconds(limit).isBefore(warehouse.now())) {
                throw Failure.unfinished(
                        "table-locked",
                        "gave up waiting for %s. The task goes on when that has ended.".formatted(holder.description()),
                        holder.remedy(warehouse.options()));
            }
            warehouse.announce(holder);
        }
    }

    /** What a session's statement waits for, if it waits. */
    Optional<String> awaitedBy(String session) {
        return withStatus("WAITING")
                .filter(lock -> transaction(lock)
                        .filter(open -> open.text("session").equals(session))
                        .isPresent())
                .map(lock -> lock.text("resource"))
                .findFirst();
    }

    List<LockHolder> holders(Predicate<String> resources) {
        Map<Long, LockHolder> first = new LinkedHashMap<>();
        withStatus("HOLDING")
                .filter(lock -> resources.test(lock.text("resource")))
                .map(this::holder)
                .sorted(Comparator.comparing(LockHolder::since))
                .forEach(holder -> first.putIfAbsent(holder.transaction(), holder));
        return List.copyOf(first.values());
    }

    private LockHolder holder(Row lock) {
        return new LockHolder(
                lock.number("transaction"),
                transaction(lock)
                        .map(open -> "user %s in session %s".formatted(open.text("user"), open.text("session")))
                        .orElse("an unlisted session"),
                lock.text("resource"),
                lock.optionalInstant("acquired_on").orElseGet(() -> lock.instant("transaction_started_on")));
    }

    private Optional<Row> transaction(Row lock) {
        return Optional.ofNullable(transactions.get(lock.number("transaction")));
    }

    private Stream<Row> withStatus(String status) {
        return locks.stream().filter(lock -> lock.text("status").equals(status));
    }
}
