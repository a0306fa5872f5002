package dev.firn.benchmark;

import dev.firn.deploy.Deployer;
import dev.firn.local.api.Engine;
import dev.firn.local.api.Result;
import dev.firn.local.api.Session;
import dev.firn.local.engine.LocalEngine;
import dev.firn.local.server.Endpoint;
import dev.firn.local.server.LocalServer;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import net.snowflake.client.api.driver.SnowflakeDriver;
import org.flywaydb.core.Flyway;

/** Counts, behind the server, the statements and logins of a deploy. On Snowflake each is a round trip. */
final class RoundTrips implements Engine {
    private final Engine engine;
    private final AtomicInteger statements = new AtomicInteger();
    private final AtomicInteger logins = new AtomicInteger();

    private record Count(int statements, int logins) {
        @Override
        public String toString() {
            return statements + " statements, " + logins + " logins";
        }
    }

    private RoundTrips(Engine engine) {
        this.engine = engine;
    }

    static void measure(Path parent) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(parent, "deploy");
        Timed.firn(folder, "init", folder.toString());
        Path state = folder.resolve(".firn");
        try (RoundTrips counter = new RoundTrips(LocalEngine.open(state));
                LocalServer server = LocalServer.start(counter, state, 0, signIn -> {})) {
            Environment environment = pointAt(folder, server.endpoint());
            Runnable deploy = () -> new Deployer(environment, line -> {}).migrate();

            Count first = counter.count(deploy);
            Count idle = counter.count(deploy);
            Count bare = counter.count(() -> withoutCallbacks(environment).migrate());
            Files.writeString(
                    folder.resolve("migrations/repeatable/feeds/R__320_merge_orders.sql"),
                    "-- Edited.\n",
                    StandardOpenOption.APPEND);
            Count change = counter.count(deploy);

            Count extra = new Count(idle.statements - bare.statements, idle.logins - bare.logins);
            Report.row(
                    "A deploy with nothing pending, against Flyway without the callback",
                    idle + " against " + bare,
                    extra + " more",
                    "12 and 2 more",
                    extra.statements <= 12 && extra.logins <= 2);
            Report.fact(
                    "The first deploy, of " + (environment.migrations().size() - 1) + " files", first.toString(), "");
            Report.fact("A deploy of an edit to the merge task's procedure", change.toString(), "");
        }
    }

    private static Environment pointAt(Path project, Endpoint endpoint) throws IOException {
        Path settings = project.resolve("env/local.toml");
        String url = endpoint.url() + "&user=FIRN&password=" + endpoint.secret() + "&" + Endpoint.PROVISION + "=true";
        Files.writeString(
                settings,
                Files.readString(settings)
                        .replaceFirst("(?m)^url = .*$", "url = \"" + url + "\"")
                        .replaceFirst("(?m)^driver = .*$", "driver = \"" + SnowflakeDriver.class.getName() + "\""));
        return Project.at(project).environment("local");
    }

    private static Flyway withoutCallbacks(Environment environment) {
        return Flyway.configure()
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
    }

    private Count count(Runnable work) {
        statements.set(0);
        logins.set(0);
        work.run();
        return new Count(statements.get(), logins.get());
    }

    @Override
    public Session connect(Login login) {
        logins.incrementAndGet();
        Session session = engine.connect(login);
        return new Session() {
            @Override
            public Result run(String sql, List<?> binds) {
                statements.incrementAndGet();
                return session.run(sql, binds);
            }

            @Override
            public State state() {
                return session.state();
            }

            @Override
            public long id() {
                return session.id();
            }

            @Override
            public void cancel() {
                session.cancel();
            }

            @Override
            public void abortIfBlocking() {
                session.abortIfBlocking();
            }

            @Override
            public void close() {
                session.close();
            }
        };
    }

    @Override
    public void tick() {
        engine.tick();
    }

    @Override
    public void close() {
        engine.close();
    }
}
