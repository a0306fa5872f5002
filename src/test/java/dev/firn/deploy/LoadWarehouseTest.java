package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class LoadWarehouseTest extends SiteTest {
    @Test
    void aLoadLeavesTheWarehouseOfDeploysBeforeItsFirstQuery() {
        Deployed.copy(Path.of("migrations"), folder.resolve("migrations"));
        succeeds("migrate");

        succeeds("load", "samples/1-monday/orders-monday.csv");

        assertThat(sent.stream().filter(statement -> statement.matches("(?is)(use|select|insert|copy|update)\\b.*")))
                .first()
                .isEqualTo("use warehouse FIRN_LOCAL_PIPELINE");
    }
}
