package dev.firn.deploy;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Stands between Flyway and the driver, since Flyway's open edition stops at the first statement that fails. */
record ForgivingDataSource(StatementFailures failures, Supplier<String> script) {
    private interface Call {
        @Nullable
        Object answer(Method method, Object[] arguments) throws Throwable;
    }

    DataSource around(DataSource source) {
        return proxy(DataSource.class, (method, arguments) -> {
            Object result = invoke(source, method, arguments);
            return result instanceof Connection connection ? around(connection) : result;
        });
    }

    private Connection around(Connection connection) {
        return proxy(Connection.class, (method, arguments) -> {
            Object result = invoke(connection, method, arguments);
            return method.getName().equals("createStatement") && result instanceof Statement statement
                    ? around(statement, connection)
                    : result;
        });
    }

    private Statement around(Statement statement, Connection connection) {
        return proxy(
                Statement.class,
                (method, arguments) -> method.getName().equals("execute")
                        ? execute(statement, (String) arguments[0], connection)
                        : invoke(statement, method, arguments));
    }

    private boolean execute(Statement statement, String sql, Connection connection) throws SQLException {
        try {
            return statement.execute(sql);
        } catch (SQLException failure) {
            return switch (failures.decide(script.get(), sql, failure, connection)) {
                case RETRY -> execute(statement, sql, connection);
                // Flyway goes on to ask for the results.
                case SKIP -> statement.execute("select 1");
                case FAIL -> throw failure;
            };
        }
    }

    private static @Nullable Object invoke(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException thrown) {
            throw Objects.requireNonNullElse(thrown.getCause(), thrown);
        }
    }

    private static <T> T proxy(Class<T> type, Call call) {
        return type.cast(Proxy.newProxyInstance(
                ForgivingDataSource.class.getClassLoader(),
                new Class<?>[] {type},
                (self, method, arguments) -> call.answer(method, arguments)));
    }
}
