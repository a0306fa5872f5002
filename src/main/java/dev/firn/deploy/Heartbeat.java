package dev.firn.deploy;

import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Renews a lease from a thread and a connection of its own, since a migration can keep Flyway's busy for hours. */
final class Heartbeat {
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Duration interval;
    private final Supplier<Warehouse> connections;
    private final Predicate<Warehouse> renewal;
    private final Consumer<String> progress;

    /** The renewal answers false once the lease is lost, which ends the beat. */
    Heartbeat(
            Duration interval,
            Supplier<Warehouse> connections,
            Predicate<Warehouse> renewal,
            Consumer<String> progress) {
        this.interval = interval;
        this.connections = connections;
        this.renewal = renewal;
        this.progress = progress;
    }

    void start() {
        Thread thread = new Thread(this::run, "firn-lock-heartbeat");
        thread.setDaemon(true);
        thread.start();
    }

    void stop() {
        stopped.countDown();
    }

    private void run() {
        while (isDue()) {
            try (Warehouse warehouse = connections.get()) {
                boolean held;
                do {
                    held = renewal.test(warehouse);
                } while (held && isDue());
                return;
            } catch (WarehouseException e) {
                if (stopped.getCount() > 0) {
                    progress.accept("Could not renew the lock, and will try again: " + e.getMessage());
                }
            }
        }
    }

    private boolean isDue() {
        try {
            return !stopped.await(interval.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
