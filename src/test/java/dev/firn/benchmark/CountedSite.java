package dev.firn.benchmark;

import dev.firn.benchmark.StatementCounter.Count;
import dev.firn.deploy.Deployer;
import dev.firn.local.api.Engine;
import dev.firn.local.engine.LocalEngine;
import dev.firn.local.server.Endpoint;
import dev.firn.local.server.LocalServer;
import dev.firn.pipeline.RunReport;
import dev.firn.pipeline.Runner;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.snowflake.client.api.driver.SnowflakeDriver;
import org.flywaydb.core.Flyway;

/** A new project whose local environment has its statements counted. */
final class CountedSite implements AutoCloseable {
    final Path folder;
    private final StatementCounter counter = new StatementCounter();
    private final Engine engine;
    private final LocalServer server;

    CountedSite(Path parent) throws IOException {
        folder = Files.createTempDirectory(parent, "counted");
        InProcess.require("init", folder.toString());
        Path state = folder.resolve(".firn");
        engine = LocalEngine.open(state, counter);
        server = LocalServer.start(engine, state, 0, signIn -> counter.signedIn());
        Endpoint endpoint = server.endpoint();
        Path settings = folder.resolve("env/local.toml");
        String url = endpoint.url() + "&user=FIRN&password=" + endpoint.secret() + "&" + Endpoint.PROVISION + "=true";
        Files.writeString(
                settings,
                Files.readString(settings)
                        .replaceFirst("(?m)^url = .*$", "url = \"" + url + "\"")
                        .replaceFirst("(?m)^driver = .*$", "driver = \"" + SnowflakeDriver.class.getName() + "\""));
    }

    Environment environment() {
        return Project.at(folder).environment("local");
    }

    Count deploy() {
        return counter.count(() -> new Deployer(environment(), line -> {}).migrate());
    }

    Count deployWithoutCallback() {
        Environment environment = environment();
        Flyway flyway = Flyway.configure()
                .loggers("slf4j")
                .driver(SnowflakeDriver.class.getName())
                .jdbcProperties(environment.connectionProperties())
                .dataSource(environment.url(), null, null)
                .locations(environment.locations().stream()
                        .map(folder -> "filesystem:" + folder)
                        .toArray(String[]::new))
                .defaultSchema(environment.historySchema().last())
                .placeholders(environment.placeholders())
                .load();
        return counter.count(flyway::migrate);
    }

    void addFeed(String name) throws IOException {
        Path sample = Files.writeString(folder.resolve(name + ".csv"), "id,amount\n1,2.50\n");
        InProcess.require("new", "feed", name, "--from", sample.toString(), "--project", folder.toString());
    }

    /** The statements that the ingestion graph runs for one new file of orders, each task's CALL included. */
    int ingest(int orderId) throws IOException {
        Path file = Files.writeString(
                folder.resolve("orders.csv"), "order_id,ordered_at,amount\n" + orderId + ",2026-03-01,5.00\n");
        InProcess.require("load", file.toString(), "--project", folder.toString());
        try (Warehouse warehouse = Warehouse.connect(environment())) {
            Count count = counter.count(() -> {
                RunReport report = new Runner(warehouse, environment()).run(List.of("ops.merge_orders"), step -> {});
                if (report.steps().stream().anyMatch(RunReport.Step::failed)) {
                    throw new IllegalStateException(report.toString());
                }
            });
            if (warehouse
                    .query("select 1 from silver.order_changes where order_id = ?", orderId)
                    .isEmpty()) {
                throw new IllegalStateException("The run did not take order " + orderId);
            }
            return count.inside();
        }
    }

    @Override
    public void close() {
        try (engine) {
            server.close();
        }
    }
}
