package dev.firn.deploy;

import dev.firn.local.driver.LocalDriver;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import net.snowflake.client.api.driver.SnowflakeDriver;

/** The local driver, with a watcher that sees each login and statement first and can hold it up, refuse it or cut it off. */
public final class WatchedDriver extends SnowflakeDriver {
    static final String LOGIN = "login";
    static final Map<String, Watcher> BY_URL = new ConcurrentHashMap<>();

    interface Watcher {
        void before(String statement) throws Exception;
    }

    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
        // A connection stays with the watcher that saw it open, as it would with its process.
        Watcher watcher = BY_URL.getOrDefault(url, statement -> {});
        show(watcher, LOGIN);
        Connection connection = new LocalDriver().connect(url, properties);
        return proxy(Connection.class, (self, method, arguments) -> {
            Object result = call(connection, method, arguments);
            if (!(result instanceof Statement)) {
                return result;
            }
            return proxy(method.getReturnType(), (statement, inner, given) -> {
                if (inner.getName().startsWith("execute")) {
                    show(watcher, (String) (given == null ? arguments[0] : given[0]));
                }
                return call(result, inner, given);
            });
        });
    }

    private static void show(Watcher watcher, String statement) throws SQLException {
        try {
            watcher.before(statement);
        } catch (SQLException refusal) {
            throw refusal;
        } catch (Exception e) {
            throw new SQLException(e.getMessage(), "08006", e);
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(WatchedDriver.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
