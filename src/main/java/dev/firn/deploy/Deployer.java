package dev.firn.deploy;

import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.project.Migrations;
import dev.firn.project.ProjectCode;
import dev.firn.project.ProjectException;
import dev.firn.warehouse.History;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.CoreErrorCode;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.callback.Callback;
import org.flywaydb.core.api.configuration.ClassicConfiguration;
import org.flywaydb.core.api.exception.FlywayValidateException;
import org.flywaydb.core.api.output.MigrateResult;
import org.flywaydb.core.api.output.RepairResult;
import org.flywaydb.core.internal.exception.sqlExceptions.FlywaySqlUnableToConnectToDbException;
import org.flywaydb.core.internal.sqlscript.FlywaySqlScriptException;

/**
 * Runs Flyway on an environment, with the callback.
 *
 * <p>A failure is a {@link DeployException}, a {@link ProjectException} or a {@link WarehouseException}.
 */
public final class Deployer {
    private final Environment environment;
    private final Consumer<String> progress;
    private final Consumer<String> migrations;
    private final List<Callback> projectCallbacks;

    /** Progress gets a line for each migration, task step, refresh and warning. */
    public Deployer(Environment environment, Consumer<String> progress) {
        this(environment, progress, script -> progress.accept("Applying " + script));
    }

    /** The second listener gets each migration's script as it begins. */
    public Deployer(Environment environment, Consumer<String> progress, Consumer<String> migrations) {
        this(environment, progress, migrations, List.of());
    }

    private Deployer(
            Environment environment,
            Consumer<String> progress,
            Consumer<String> migrations,
            List<Callback> projectCallbacks) {
        this.migrations = migrations;
        this.environment = environment;
        this.progress = progress;
        this.projectCallbacks = projectCallbacks;
    }

    /** For a real deploy. One to a throwaway warehouse runs none of the project's classes, which may reach anywhere. */
    public Deployer withProjectCallbacks() {
        return new Deployer(environment, progress, migrations, ProjectCode.callbacks(environment));
    }

    public MigrateResult migrate() {
        return run(Flyway::migrate);
    }

    /**
     * The same on a throwaway warehouse, where a statement that fails need not end the deploy.
     *
     * @param substitutes by file name, texts to run in place of those files'
     */
    public MigrateResult migrate(Map<String, String> substitutes, StatementFailures failures) {
        return run(Flyway::migrate, true, (configuration, script) -> {
            configuration.setResourceProvider(new SubstitutedScripts(Migrations.files(configuration), substitutes));
            // Flyway then reads the history once, and not before each file. On Snowflake it opens no transaction either
            // way.
            configuration.setGroup(true);
            configuration.setMixed(true);
            ForgivingConnections forgiving = new ForgivingConnections(failures, script);
            RepeatedQuestions questions = new RepeatedQuestions(configuration.getTable());
            configuration.setDataSource(Proxies.withEachConnection(
                    configuration.getDataSource(), connection -> questions.answeredOnce(forgiving.around(connection))));
        });
    }

    /** Every migration in the checkout or the history, with its state. */
    public List<MigrationInfo> info() {
        return run(flyway -> List.of(flyway.info().all()));
    }

    /** Removes a failed migration from the history. It undoes nothing and resumes nothing. */
    public RepairResult repair() {
        return run(Flyway::repair);
    }

    /** Starts the history of a database that already has what the versions up to this one make. */
    public void baseline(MigrationVersion version) {
        run(flyway -> Flyway.configure(Deployer.class.getClassLoader())
                .configuration(flyway.getConfiguration())
                .baselineVersion(version)
                .load()
                .baseline());
    }

    ClassicConfiguration configuration() {
        ClassicConfiguration configuration = environment.configuration();
        configuration.setClassLoader(Deployer.class.getClassLoader());
        configuration.setLoggers(FlywayWarnings.class.getName());
        return configuration;
    }

    private <T> T run(Function<Flyway, T> command) {
        return run(command, false, (configuration, script) -> {});
    }

    private <T> T run(
            Function<Flyway, T> command,
            boolean isThrowaway,
            BiConsumer<ClassicConfiguration, Supplier<String>> adjustment) {
        // Both name a mistake in the project before any connection is tried.
        List<Migration> files = environment.migrations();
        environment.connectionProperties();
        List<DeployException> reported = new ArrayList<>();
        AtomicReference<String> script = new AtomicReference<>("");
        FirnCallback callback =
                new FirnCallback(progress, migrations.andThen(script::set), reported::add, !isThrowaway);
        FlywayWarnings.sendTo(progress);
        try {
            ClassicConfiguration configuration = configuration();
            configuration.setCallbacks(Stream.concat(Stream.of(callback), projectCallbacks.stream())
                    .toArray(Callback[]::new));
            adjustment.accept(configuration, script::get);
            return command.apply(new Flyway(configuration));
        } catch (FlywayException e) {
            throw explain(e, reported, files);
        } finally {
            callback.abandon();
            FlywayWarnings.stop();
        }
    }

    private RuntimeException explain(FlywayException failure, List<DeployException> reported, List<Migration> files) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof DeployException || cause instanceof ProjectException) {
                return (RuntimeException) cause;
            }
            if (cause instanceof WarehouseException refused && refused.isDenied()) {
                return new DeployException(
                        "role-refused",
                        "this role may not deploy to " + environment.name(),
                        List.of("Snowflake said: " + refused.oneLine()),
                        "unset FIRN_ROLE if it is set. `firn doctor --env %s` lists what the role lacks."
                                .formatted(environment.name()));
            }
        }
        RuntimeException explained = reported.isEmpty() ? describe(failure, files) : reported.get(0);
        if (!reported.isEmpty() && !(failure.getCause() instanceof FlywaySqlScriptException)) {
            // The callback is told why only when a statement of a migration fails.
            explained = reported.get(0).withDetail("Flyway said: " + failure.getMessage());
        }
        explained.addSuppressed(failure);
        return explained;
    }

    private RuntimeException describe(FlywayException failure, List<Migration> files) {
        String message = String.valueOf(failure.getMessage()).strip();
        if (failure instanceof FlywaySqlUnableToConnectToDbException
                && failure.getCause() instanceof SQLException cause) {
            return WarehouseException.connecting(environment.name(), cause);
        }
        if (failure.getErrorCode() == CoreErrorCode.NON_EMPTY_SCHEMA_WITHOUT_SCHEMA_HISTORY_TABLE) {
            try (Warehouse warehouse = Warehouse.connect(environment)) {
                History.read(warehouse, environment.historyTable());
            } catch (ProjectException hiddenByCase) {
                return hiddenByCase;
            }
            return new DeployException(
                    "needs-baseline",
                    environment.name() + " is in use, and has no history of migrations",
                    List.of("Nothing was applied."),
                    "name the last version that it already has, or 0: `firn baseline VERSION%s`. See `firn docs existing-database`."
                            .formatted(environment.options()));
        }
        if (failure instanceof FlywayValidateException) {
            // Flyway's advice is to run repair, which would hide an edited or a missing file.
            try (Warehouse warehouse = Warehouse.connect(environment)) {
                Preflight.check(
                        Target.of(environment, progress), History.read(warehouse, environment.historyTable()), files);
            } catch (DeployException better) {
                return better;
            }
        }
        if (failure.getErrorCode() != CoreErrorCode.CONFIGURATION) {
            try (Warehouse warehouse = Warehouse.connect(environment)) {
                History.read(warehouse, environment.historyTable());
            } catch (ProjectException hiddenByCase) {
                return hiddenByCase;
            } catch (WarehouseException e) {
                failure.addSuppressed(e);
            }
        } else {
            return new ProjectException("invalid-environment", message, "Correct " + environment.origin() + ".");
        }
        return new DeployException("flyway", "Flyway could not finish in " + environment.name(), List.of(message), "");
    }
}
