package dev.firn.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import org.duckdb.DuckDBDriver;

/** A bare Java program that runs SQL on DuckDB: {@code Baseline DATABASE SQL}, or a script as {@code @FILE}. */
final class Baseline {
    private Baseline() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        try (Connection connection = new DuckDBDriver().connect("jdbc:duckdb:" + arguments[0], new Properties());
                Statement statement = connection.createStatement()) {
            for (int index = 1; index < arguments.length; index++) {
                String sql = arguments[index];
                statement.execute(sql.startsWith("@") ? Files.readString(Path.of(sql.substring(1))) : sql);
            }
        }
    }

    static String literal(Object text) {
        return "'" + text.toString().replace("'", "''") + "'";
    }
}
