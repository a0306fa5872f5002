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
            select [1] + 1                                  | 999004
            select year(time '10:00:00')                    | 999004
            select * from "out of range"                    | 999004
            select lag(distinct 1) over (order by 1::int)   | 999001
            select 1 from range(1) qualify true             | 2
            select timezone('Nowhere', now())               | 100069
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
