package dev.firn.warehouse;

import dev.firn.project.Environment;
import dev.firn.project.ProjectException;
import dev.firn.sql.Name;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;
import net.snowflake.client.api.connection.SnowflakeConnection;
import net.snowflake.client.api.driver.SnowflakeDriver;
import org.jspecify.annotations.Nullable;

/**
 * One session. Every method throws {@link WarehouseException} when the warehouse refuses or cannot be reached.
 *
 * <p>Values go in as binds ({@code ?}): strings, numbers, booleans or null.
 */
public final class Warehouse implements AutoCloseable {
    private final Connection connection;
    private final ExitGuard guard;
    private final @Nullable LockWatch watch;

    private final String options;

    private Optional<Name> forPipeline = Optional.empty();

    private Warehouse(Connection connection, @Nullable LockWatch watch, String options) {
        this.connection = connection;
        this.guard = new ExitGuard(connection);
        this.watch = watch;
        this.options = options;
    }

    /** Signs in to an environment, in UTC. A missing variable or key is a {@link ProjectException}. */
    public static Warehouse connect(Environment environment) {
        return new Warehouse(open(environment), null, environment.options());
    }

    /** The same for a command, which tells of the lock that it waits for, and ends its work on Ctrl-C. */
    public static Warehouse connect(Environment environment, Consumer<String> notices) {
        Warehouse warehouse = new Warehouse(
                open(environment), new LockWatch(() -> connect(environment), notices), environment.options());
        warehouse.guard.install();
        warehouse.forPipeline = environment.pipelineWarehouse();
        return warehouse;
    }

    private static Connection open(Environment environment) {
        String url = environment.url();
        Properties properties = new Properties();
        properties.putAll(environment.connectionProperties());
        SignInDriver.addSessionDefaults(properties);
        Driver driver = driver(environment);
        if (driver instanceof SnowflakeDriver) {
            SignInDriver.limitLockWait(properties, environment.project().variables());
        }
        try {
            Connection connection = driver.connect(url, properties);
            if (connection == null) {
                throw new ProjectException(
                        "invalid-environment",
                        "the url in %s is not one that its driver takes.".formatted(environment.fileName()),
                        "It should look like jdbc:snowflake://<account>.snowflakecomputing.com");
            }
            return connection;
        } catch (SQLException e) {
            throw WarehouseException.connecting(environment.name(), e);
        }
    }

    /** Moves a command's session to the pipeline's warehouse, so that routine work never spends the cap of deploys. */
    public void usePipelineWarehouse() {
        forPipeline.ifPresent(name -> queryIfExists("use warehouse " + name.sql()));
        forPipeline = Optional.empty();
    }

    /** Uses a connection that is already open. Closing the result closes the connection. */
    public static Warehouse over(Connection connection) {
        return new Warehouse(connection, null, "");
    }

    /** The same, telling of the lock that a statement waits for. {@link #stopWatching} leaves the connection open. */
    public static Warehouse over(
            Connection connection, Supplier<Warehouse> second, Consumer<String> notices, String options) {
        return new Warehouse(connection, new LockWatch(second, notices), options);
    }

    /** Runs any one statement. DML answers with one row of counts, and DDL with one row of status. */
    public Rows run(String sql, @Nullable Object... binds) {
        // Unlike execute, the driver's executeQuery hands over the result of every kind of statement.
        return send(sql, binds, statement -> {
            try (ResultSet result = statement instanceof PreparedStatement prepared
                    ? prepared.executeQuery()
                    : statement.executeQuery(sql)) {
                return Rows.read(result);
            }
        });
    }

    public List<Row> query(String sql, @Nullable Object... binds) {
        return run(sql, binds).rows();
    }

    /** For what not every database has: the history before the first deploy, or a table that only some projects make. */
    public List<Row> queryIfExists(String sql) {
        try {
            return query(sql);
        } catch (WarehouseException e) {
            if (e.isMissingObject()) {
                return List.of();
            }
            throw e;
        }
    }

    /** The values of a query's first column, without NULLs. */
    public List<String> texts(String sql, @Nullable Object... binds) {
        return query(sql, binds).stream()
                .flatMap(row -> row.optionalText(row.columns().get(0)).stream())
                .toList();
    }

    /** SHOW for the whole of the session's database. The kind is in the plural. */
    public List<Row> show(String kind) {
        return query("show " + kind + " in database " + database().sql());
    }

    /** For a query that always has exactly one row. */
    public Row queryOne(String sql, @Nullable Object... binds) {
        List<Row> rows = query(sql, binds);
        if (rows.size() != 1) {
            throw new IllegalStateException("expected one row but got " + rows.size() + " from: " + sql);
        }
        return rows.get(0);
    }

    /** Runs a statement for its effect, and returns the number of rows that it changed. */
    public long execute(String sql, @Nullable Object... binds) {
        return send(sql, binds, statement -> {
            boolean hasRows =
                    statement instanceof PreparedStatement prepared ? prepared.execute() : statement.execute(sql);
            return hasRows ? 0 : Math.max(0, statement.getLargeUpdateCount());
        });
    }

    private interface Sending<T> {
        T by(Statement statement) throws SQLException;
    }

    private <T> T send(String sql, @Nullable Object[] binds, Sending<T> sending) {
        Future<?> watching = watch == null ? null : watch.start(this::sessionId);
        try (Statement statement = statement(sql, binds)) {
            guard.enter(statement);
            try {
                return sending.by(statement);
            } finally {
                guard.leave();
            }
        } catch (SQLException e) {
            throw WarehouseException.isLockTimeout(e) ? blocked(e) : WarehouseException.of(e);
        } finally {
            if (watching != null) {
                watching.cancel(false);
            }
        }
    }

    /** Snowflake's error gives only the number of the transaction. */
    private WarehouseException blocked(SQLException timeout) {
        List<Locks.LockHolder> holders;
        try {
            holders = Locks.read(this).holders(table -> true);
        } catch (WarehouseException cannotLook) {
            holders = List.of();
        }
        return WarehouseException.blocked(
                timeout,
                holders.stream()
                        .filter(holder -> String.valueOf(timeout.getMessage()).contains(" " + holder.transaction()))
                        .findFirst(),
                options);
    }

    /** Tells the user, once, of a holder that the caller waits for. */
    void announce(Locks.LockHolder holder) {
        if (watch != null) {
            watch.announce(holder.description());
        }
    }

    /** What points a command at the environment, for remedies. */
    public String options() {
        return options;
    }

    String sessionId() {
        try {
            return connection.unwrap(SnowflakeConnection.class).getSessionID();
        } catch (SQLException e) {
            throw WarehouseException.of(e);
        }
    }

    /** The warehouse's clock, which is the one that schedules, lags and leases go by. */
    public Instant now() {
        return queryOne("select sysdate() as now").instant("now");
    }

    /** The session's database. The driver knows it without asking. */
    public Name database() {
        try {
            String database = connection.getCatalog();
            if (database == null || database.isEmpty()) {
                throw new ProjectException(
                        "invalid-environment",
                        "the session has no database: it does not exist, or the role cannot use it.",
                        "Check `db` and `role` in the environment's file, and that env/bootstrap.sql was run.");
            }
            return Name.of(database);
        } catch (SQLException e) {
            throw WarehouseException.of(e);
        }
    }

    public void stopWatching() {
        if (watch != null) {
            watch.close();
        }
    }

    @Override
    public void close() {
        try (connection) {
            guard.close();
            stopWatching();
        } catch (SQLException e) {
            throw WarehouseException.of(e);
        }
    }

    private Statement statement(String sql, @Nullable Object... binds) throws SQLException {
        if (binds.length == 0) {
            return connection.createStatement();
        }
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int index = 0; index < binds.length; index++) {
            if (binds[index] == null) {
                statement.setNull(index + 1, Types.VARCHAR);
            } else {
                statement.setObject(index + 1, binds[index]);
            }
        }
        return statement;
    }

    private static Driver driver(Environment environment) {
        String name = environment.driverClass().orElseGet(SnowflakeDriver.class::getName);
        if (name.equals(SignInDriver.class.getName())) {
            return new SignInDriver(environment.project().variables());
        }
        try {
            return Class.forName(name).asSubclass(Driver.class).getConstructor().newInstance();
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw new ProjectException(
                            "invalid-environment",
                            "cannot load the driver %s.".formatted(name),
                            "Correct `driver` in %s.".formatted(environment.fileName()))
                    .causedBy(e);
        }
    }
}
