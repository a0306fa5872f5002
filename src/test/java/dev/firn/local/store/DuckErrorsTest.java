package dev.firn.local.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firn.local.api.EngineException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DuckErrorsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            select from from                                | 999004
            select * from t9                                | 999004
            select c9 from (select 1 as c0)                 | 999004
            select [1] + 1                                  | 999001
            """)
    void sqlThatTheEngineMiswroteIsItsFaultAndNotAGapInItsModel(String sql, int code) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            EngineException translated =
                    DuckErrors.translate(catchThrowableOfType(SQLException.class, () -> statement.execute(sql)), sql);

            assertThat(translated.code()).isEqualTo(code);
        }
    }
}
