package dev.firn.warehouse;

import dev.firn.failure.Failure;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Says who holds the lock that a session waits for. It looks from a second session, which it opens only once a
 * statement has been slow, so that the first one's LAST_QUERY_ID stays as it is.
 */
final class LockWatch implements AutoCloseable {
    private static final Duration FIRST_LOOK = Duration.ofSeconds(5);
    private static final Duration LATER_LOOKS = Duration.ofSeconds(30);
    private static final ScheduledThreadPoolExecutor TIMER = timer();

    private final Supplier<Warehouse> connections;
    private final Consumer<String> notices;
    private @Nullable Warehouse second;
    private boolean ended;
    private final Set<String> announced = new HashSet<>();

    LockWatch(Supplier<Warehouse> connections, Consumer<String> notices) {
        this.connections = connections;
        this.notices = notices;
    }

    private static ScheduledThreadPoolExecutor timer() {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, task -> {
            Thread thread = new Thread(task, "firn-lock-watch");
            thread.setDaemon(true);
            return thread;
        });
        timer.setRemoveOnCancelPolicy(true);
        return timer;
    }

    /** Watches until the result is cancelled. */
    Future<?> start(Supplier<String> session) {
        return TIMER.scheduleWithFixedDelay(
                () -> look(session.get()), FIRST_LOOK.toSeconds(), LATER_LOOKS.toSeconds(), TimeUnit.SECONDS);
    }

    synchronized void look(String session) {
        if (ended) {
            return;
        }
        try {
            if (second == null) {
                second = connections.get();
            }
            Locks locks = Locks.read(second);
            locks.awaitedBy(session)
                    .ifPresent(table -> announce(locks.holders(table::equals).stream()
                            .findFirst()
                            .map(Locks.LockHolder::description)
                            .orElse(Locks.UNSEEN + ", which holds " + table)));
        } catch (Failure cannotLook) {
            // The statement itself is not affected, and its error names the transaction too.
            ended = true;
        }
    }

    synchronized void announce(String holder) {
        if (announced.add(holder)) {
            notices.accept("Waiting for " + holder);
        }
    }

    @Override
    public synchronized void close() {
        ended = true;
        if (second != null) {
            second.close();
        }
    }
}
