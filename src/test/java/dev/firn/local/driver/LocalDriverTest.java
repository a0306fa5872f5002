package dev.firn.local.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalDriverTest {
    @TempDir
    Path folder;

    @Test
    void connectionsShareOneEngineAndTheLastToCloseReleasesTheFolder() throws Exception {
        Connection first = connect(Map.of());
        try (Connection second = connect(Map.of())) {
            first.createStatement().execute("create table t (n int)");
            first.close();
            assertThat(second.createStatement().executeUpdate("insert into t values (1), (2)"))
                    .isEqualTo(2);
            assertThat(FolderLock.tryAcquire(folder.toRealPath())).isEmpty();
        }
        assertReleased();
        try (Connection later = connect(Map.of())) {
            assertThat(later.createStatement().executeUpdate("delete from t")).isEqualTo(2);
        }
    }

    @Test
    void anAccountsCredentialsAreNotUsed() throws Exception {
        try (Connection connection =
                connect(Map.of("authenticator", "snowflake_jwt", "private_key_file", "absent.p8", "password", "x"))) {
            assertThat(connection.getCatalog()).isEqualTo("SHOP");
            assertThat(connection.getMetaData().getURL()).startsWith("jdbc:snowflake://127.0.0.1:");
        }
    }

    @Test
    void aHeldFolderIsRefusedWithItsHolder() throws Exception {
        FolderLock lock = FolderLock.tryAcquire(folder.toRealPath()).orElseThrow();
        try (lock) {
            assertThatThrownBy(() -> connect(Map.of("waitSeconds", "0")))
                    .hasMessageContaining(
                            "is held by process " + ProcessHandle.current().pid());
        }
    }

    @Test
    void anEngineThatDoesNotOpenSaysWhyAndHoldsNothing() throws Exception {
        Files.writeString(folder.resolve("format"), "999\n");
        assertThatThrownBy(() -> connect(Map.of())).hasMessageContaining("newer Firn");
        assertReleased();
    }

    @Test
    void otherUrlsAreLeftToOtherDrivers() throws Exception {
        assertThat(new LocalDriver().connect("jdbc:other:x", new Properties())).isNull();
        assertThatThrownBy(() -> DriverManager.getConnection(LocalDriver.PREFIX))
                .hasMessageContaining("names no state folder");
    }

    private void assertReleased() throws Exception {
        Optional<FolderLock> lock = FolderLock.tryAcquire(folder.toRealPath());
        assertThat(lock).isPresent();
        lock.get().close();
    }

    private Connection connect(Map<String, String> more) throws SQLException {
        Properties properties = new Properties();
        properties.putAll(Map.of("db", "shop", "schema", "public", "warehouse", "wh"));
        properties.putAll(more);
        return DriverManager.getConnection(LocalDriver.PREFIX + folder, properties);
    }
}
