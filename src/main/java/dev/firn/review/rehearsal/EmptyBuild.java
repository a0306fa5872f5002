package dev.firn.review.rehearsal;

import dev.firn.deploy.Deployer;
import dev.firn.project.Environment;
import dev.firn.review.base.Throwaway;
import java.nio.file.Path;
import org.flywaydb.core.api.output.MigrateResult;
import org.jspecify.annotations.Nullable;

/** The work tree deployed to an empty database. It needs nothing of the base, so the two can be built side by side. */
public final class EmptyBuild implements AutoCloseable {
    private final Environment environment;
    private final Path folder;
    private @Nullable BackgroundTask<?> started;

    public EmptyBuild(Environment environment, Throwaway scratch) {
        this.environment = environment;
        this.folder = scratch.folder("fresh");
    }

    /** Deploys on a thread of its own, and not only once the rehearsal has got that far. */
    public void start() {
        started = new BackgroundTask<>("firn-empty-build", this::deploy);
    }

    private MigrateResult deploy() {
        return new Deployer(Sandbox.environment(environment, folder), line -> {}).migrate();
    }

    /** Returns once the deploy has ended, and throws what it threw. */
    void finish() {
        if (started == null) {
            deploy();
        } else {
            started.result();
        }
    }

    Sandbox open() {
        return new Sandbox(environment, folder);
    }

    @Override
    public void close() {
        if (started != null) {
            started.close();
        }
    }
}
