package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.project.Environment;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The released V002, on an account that enforces privileges and on a warehouse that has applied it. */
class FirstDeployTest {
    @TempDir
    Path folder;

    @Test
    void turningOnManagedAccessAsTheReleaseDidFailsTheDeploy() throws IOException {
        Deployed.projectInto(folder);
        Files.writeString(
                folder.resolve("migrations/versioned/V002__create_schemas.sql"),
                "\nalter schema ops enable managed access;\n",
                StandardOpenOption.APPEND);

        Outcome outcome = Outcome.firn(folder, "migrate");

        assertThat(outcome.exit()).isEqualTo(3);
        assertThat(outcome.err())
                .contains("stopped in V002", "Insufficient privileges to operate on schema 'OPS'", "MANAGE GRANTS");
    }

    @Test
    void warehouseOfTheReleaseUpgradesAndGoesOnEnforcingNothing() throws IOException {
        Environment local = Deployed.projectInto(folder);
        try (FileSystem archive = FileSystems.newFileSystem(Path.of("src/test/resources/formats/1-demo.zip"))) {
            Deployed.copy(archive.getPath("/"), folder.resolve(".firn"));
        }

        Outcome outcome = Outcome.firn(folder, "migrate");

        assertThat(outcome.exit()).as(outcome.err()).isZero();
        assertThat(outcome.err())
                .contains("V002__create_schemas.sql replaces the text that was applied")
                .doesNotContain("Applying V002");
        try (Warehouse reader = Warehouse.connect(local.asRole("FIRN_LOCAL_READER"))) {
            assertThat(reader.query("select order_id from silver.orders")).isNotEmpty();
            assertThat(reader.query("show grants on dynamic table gold.daily_revenue"))
                    .extracting(row -> row.text("privilege") + " " + row.text("grantee_name"))
                    .contains("OWNERSHIP FIRN_LOCAL_DEPLOYER", "SELECT FIRN_LOCAL_READER");
        }
    }
}
