package dev.firn.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.local.driver.LocalDriver;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LockWatchTest {
    @TempDir
    Path folder;

    @Test
    void namesOnceTheHolderThatASessionWaitsFor() throws InterruptedException {
        List<String> notices = new ArrayList<>();
        try (Warehouse holder = connect();
                Warehouse waiter = connect();
                LockWatch watch = new LockWatch(this::connect, notices::add)) {
            holder.execute("create table t (n int)");
            holder.execute("begin");
            holder.execute("delete from t");
            watch.look(holder.sessionId());
            assertThat(notices).isEmpty();

            CompletableFuture<Long> waiting = CompletableFuture.supplyAsync(() -> waiter.execute("delete from t"));
            while (notices.isEmpty()) {
                Thread.sleep(10);
                watch.look(waiter.sessionId());
            }
            watch.look(waiter.sessionId());
            holder.execute("commit");

            assertThat(waiting.join()).isZero();
            assertThat(notices)
                    .singleElement()
                    .asString()
                    .startsWith("Waiting for transaction ")
                    .contains("in session " + holder.sessionId() + ", which has held SHOP.PUBLIC.T since");
        }
    }

    private Warehouse connect() {
        Properties properties = new Properties();
        properties.putAll(Map.of("db", "shop", "warehouse", "wh"));
        try {
            return Warehouse.over(DriverManager.getConnection(LocalDriver.PREFIX + folder, properties));
        } catch (SQLException refused) {
            throw new AssertionError(refused);
        }
    }
}
