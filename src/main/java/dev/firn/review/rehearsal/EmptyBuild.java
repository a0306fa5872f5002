package dev.firn.review.rehearsal;

import dev.firn.deploy.Deployer;
import dev.firn.project.Environment;
import dev.firn.review.base.Throwaway;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The work tree deployed to an empty database. It needs nothing of the base, so the two can be built side by side. */
public final class EmptyBuild implements AutoCloseable {
    private final Environment environment;
    private final Path folder;
    private @Nullable CompletableFuture<Void> started;

    public EmptyBuild(Environment environment, Throwaway scratch) {
        this.environment = environment;
        this.folder = scratch.folder("fresh");
    }

    /** Deploys on a thread of its own, and not only once the rehearsal has got that far. */
    public void start() {
        started = CompletableFuture.runAsync(this::deploy, work -> new Thread(work, "firn-empty-build").start());
    }

    private void deploy() {
        new Deployer(Sandbox.environment(environment, folder), line -> {}).migrate();
    }

    /** Returns once the deploy has ended, and throws what it threw. */
    void finish() {
        if (started == null) {
            deploy();
            return;
        }
        try {
            started.join();
        } catch (CompletionException failed) {
            throw failed.getCause() instanceof RuntimeException own ? own : failed;
        }
    }

    Sandbox open() {
        return new Sandbox(environment, folder);
    }

    /** Waits for a deploy whose result nobody has asked for, so that its folder can be deleted. */
    @Override
    public void close() {
        if (started != null) {
            started.exceptionally(unasked -> null).join();
        }
    }
}
