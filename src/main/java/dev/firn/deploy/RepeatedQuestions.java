package dev.firn.deploy;

import static dev.firn.deploy.Proxies.invoke;
import static dev.firn.deploy.Proxies.proxy;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import javax.sql.rowset.CachedRowSet;
import javax.sql.rowset.RowSetProvider;

/**
 * Flyway asks a dozen times for each file what its role is and whether its history exists. On a warehouse that nobody
 * else uses, an answer holds until one of its connections sends something that could change it.
 */
final class RepeatedQuestions {
    private static final Pattern QUESTION =
            Pattern.compile("SHOW (SCHEMAS|TABLES) LIKE [^?]*|SELECT CURRENT_(ROLE|SCHEMA)\\(\\)");

    private static final Pattern USE_OF_HISTORY = Pattern.compile("(SELECT|INSERT INTO [^(]*\\() ?\"installed_rank\"");

    /** What touches neither a schema nor the session. */
    private static final Pattern WITHIN_SCHEMA = Pattern.compile("""
            (?i)(\\s*+--.*+)*+\\s*+(insert|update|delete|merge|comment\\s+on|(create|alter)\\s+(or\\s+(replace|alter)\\s+)?\
            (transient\\s+)?(table|view|stream|stage|function|procedure|task|file\\s+format|dynamic\\s+table))\\s""");

    private final String historyTable;
    private final Map<Question, CachedRowSet> answers = new ConcurrentHashMap<>();

    private record Question(Object session, String sql) {}

    RepeatedQuestions(String historyTable) {
        this.historyTable = historyTable.toLowerCase(Locale.ROOT);
    }

    Connection answeredOnce(Connection connection) {
        Object session = new Object();
        return proxy(Connection.class, (method, arguments) -> {
            Object result = invoke(connection, method, arguments);
            if (result instanceof PreparedStatement statement && arguments[0] instanceof String sql) {
                if (QUESTION.matcher(sql).matches()) {
                    return asking(statement, new Question(session, sql));
                }
                sending(sql);
            } else if (result instanceof Statement statement) {
                return proxy(Statement.class, (call, given) -> {
                    if (call.getName().matches("execute.*|addBatch")) {
                        sending(given == null ? "" : (String) given[0]);
                    }
                    return invoke(statement, call, given);
                });
            } else if (method.getName().matches("setSchema|setCatalog")) {
                answers.clear();
            }
            return result;
        });
    }

    private void sending(String sql) {
        boolean changesNoAnswer = USE_OF_HISTORY.matcher(sql).lookingAt()
                || (WITHIN_SCHEMA.matcher(sql).lookingAt()
                        && !sql.toLowerCase(Locale.ROOT).contains(historyTable));
        if (!changesNoAnswer) {
            answers.clear();
        }
    }

    private PreparedStatement asking(PreparedStatement statement, Question question) {
        return proxy(
                PreparedStatement.class,
                (method, arguments) -> method.getName().equals("executeQuery")
                        ? answer(statement, question)
                        : invoke(statement, method, arguments));
    }

    private ResultSet answer(PreparedStatement statement, Question question) throws SQLException {
        CachedRowSet rows = answers.get(question);
        if (rows == null) {
            rows = RowSetProvider.newFactory().createCachedRowSet();
            try (ResultSet fresh = statement.executeQuery()) {
                rows.populate(fresh);
            }
            answers.put(question, rows);
        }
        ResultSet kept = rows;
        kept.beforeFirst();
        return proxy(
                ResultSet.class,
                (method, arguments) -> method.getName().equals("close") ? null : invoke(kept, method, arguments));
    }
}
