package dev.firn.review.rehearsal;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Work on another of a rehearsal's warehouses, begun at once on a thread of its own. */
final class BackgroundTask<T> implements AutoCloseable {
    private final CompletableFuture<T> started;

    BackgroundTask(String threadName, Supplier<T> work) {
        started = CompletableFuture.supplyAsync(work, task -> new Thread(task, threadName).start());
    }

    /** Waits for the work, and throws what it threw. */
    T result() {
        try {
            return started.join();
        } catch (CompletionException failed) {
            throw failed.getCause() instanceof RuntimeException own ? own : failed;
        }
    }

    /** Waits for work whose result nobody has asked for, so that its folder can be deleted. */
    @Override
    public void close() {
        started.handle((unasked, failure) -> true).join();
    }
}
