package dev.firn.local.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.local.api.Engine;
import dev.firn.local.engine.LocalEngine;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import net.snowflake.client.api.driver.SnowflakeDriver;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Snowflake's own driver against the real engine, with clients that cancel, fall silent or die. */
@Timeout(120)
class DeadClientTest {
    @TempDir
    static Path folder;

    private static Engine engine;
    private static LocalServer server;

    @BeforeAll
    static void start() throws IOException {
        engine = LocalEngine.open(folder);
        server = LocalServer.start(engine, folder, 0, signIn -> {});
    }

    @AfterAll
    static void stop() {
        server.close();
        engine.close();
    }

    @Test
    void aDriversQueryTimeoutCancelsALongQueryAndTheSessionGoesOn() throws SQLException {
        try (Connection connection = connect(Map.of());
                Statement statement = connection.createStatement()) {
            statement.setQueryTimeout(1);

            assertThatThrownBy(() -> statement.execute(
                            "select max(seq8() % 7) from table(generator(rowcount => 1000000000000))"))
                    .hasMessageContaining("SQL execution canceled");

            assertThat(connection.createStatement().execute("select 1")).isTrue();
        }
    }

    @Test
    void aSilentClientsTransactionEndsOnlyIfItBlocksAnotherAndItsProcessIsNotKnownToLive() throws Exception {
        String living = String.valueOf(ProcessHandle.current().pid());
        try (Warehouse stranger = Warehouse.over(connect(Map.of()));
                Warehouse known = Warehouse.over(connect(Map.of(Endpoint.CLIENT_PROCESS, living)));
                Warehouse writer = Warehouse.over(connect(Map.of("LOCK_TIMEOUT", "0")))) {
            writer.execute("create table silent (id int)");
            for (Warehouse idle : List.of(known, stranger)) {
                idle.execute("begin");
                idle.execute("insert into silent values (1)");
                server.tidy(Duration.ZERO);
                assertThatThrownBy(() -> writer.execute("delete from silent")).hasMessageContaining("gave up waiting");
                server.tidy();
                assertThat(writer.query("show locks")).hasSize(1);
                server.tidy(Duration.ZERO);
                known.execute("commit");
            }

            assertThat(writer.execute("delete from silent")).isEqualTo(1);
            assertThatThrownBy(() -> stranger.execute("commit")).hasMessageContaining("was aborted");
        }
    }

    private static Connection connect(Map<String, String> more) throws SQLException {
        Properties properties = new Properties();
        properties.putAll(Map.of("user", "ann", "db", "shop", "warehouse", "wh", Endpoint.PROVISION, "true"));
        properties.putAll(more);
        properties.put("password", server.endpoint().secret());
        return new SnowflakeDriver().connect(server.endpoint().url(), properties);
    }
}
