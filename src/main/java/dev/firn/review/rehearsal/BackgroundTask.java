package dev.firn.review.rehearsal;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Work on a throwaway warehouse, done on another thread. */
public final class BackgroundTask<T> implements AutoCloseable {
    private final CompletableFuture<T> started;

    public BackgroundTask(String threadName, Supplier<T> work) {
        this(task -> new Thread(task, threadName).start(), work);
    }

    public BackgroundTask(Executor workers, Supplier<T> work) {
        started = CompletableFuture.supplyAsync(work, workers);
    }

    /** Waits for the work, and throws what it threw. */
    public T result() {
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
