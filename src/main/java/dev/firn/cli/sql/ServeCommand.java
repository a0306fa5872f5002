package dev.firn.cli.sql;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.failure.Failure;
import dev.firn.local.driver.SharedWarehouse;
import dev.firn.project.Environment;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = {
            "Keep the local warehouse open for other programs, with its schedules running.",
            "Other firn commands and Maven find it by themselves. Ctrl-C stops it."
        },
        footer = "  firn serve --port 8085")
public final class ServeCommand extends Subcommand {
    private static final int MAX_PORT = 65_535;
    private static final int SHUTDOWN_SECONDS = 30;

    @Option(names = "--port", paramLabel = "PORT", description = "The port on 127.0.0.1. Default: any free one.")
    private int port;

    private final CountDownLatch stopRequested = new CountDownLatch(1);
    private final CountDownLatch stopped = new CountDownLatch(1);

    @Override
    protected boolean printsVerbatim() {
        return true;
    }

    @Override
    protected Exit run() throws SQLException, IOException, InterruptedException {
        Environment environment = environment();
        if (!environment.isLocal()) {
            throw Failure.badInput(
                    "usage",
                    environment.name() + " is a Snowflake account; only a local one is served.",
                    "Leave out --env.");
        }
        if (port < 0 || port > MAX_PORT) {
            throw Failure.badInput("usage", "--port takes a number from 0 to " + MAX_PORT + ".", "");
        }
        try (SharedWarehouse warehouse = SharedWarehouse.open(environment.url(), port)) {
            // Signing in once creates the environment's database, which a stock driver cannot ask for.
            connect().close();
            Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
            out().println(warehouse.url(environment.connectionProperties()));
            out().flush();
            err().println("Serving the local warehouse. The URL holds its password, which is also in "
                    + warehouse.secretFile() + ". Press Ctrl-C to stop.");
            err().flush();
            warehouse.keepTime(problem -> warn("scheduled work will be tried again: " + problem.getMessage()));
            stopRequested.await();
        } finally {
            stopped.countDown();
        }
        return Exit.OK;
    }

    /** Holds the JVM's exit until the warehouse has closed. */
    private void stop() {
        stopRequested.countDown();
        try {
            if (!stopped.await(SHUTDOWN_SECONDS, TimeUnit.SECONDS)) {
                warn("a statement was still running and is rolled back.");
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
