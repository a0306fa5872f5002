package dev.firn.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.deploy.Deployed;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A warehouse that release 0.1.0 deployed and filled, with rows waiting in its streams. */
class ReleasedWarehouseTest {
    @TempDir
    Path folder;

    @Test
    void upgradesWithMigrateAloneAndLogsNoChangeOfItsOwn() throws IOException {
        Deployed.projectInto(folder);
        try (FileSystem zip = FileSystems.newFileSystem(Path.of("src/test/resources/formats/1-demo.zip"))) {
            Deployed.copy(zip.getPath("/"), folder.resolve(".firn"));
        }
        String waiting = rows("select order_id from bronze.orders_stream order by 1");
        String logged = rows("select max(changed_at) from silver.order_changes");
        assertThat(waiting).isNotEmpty();

        String deletions = "select order_id, customer_id, amount from gold.deleted_orders order by 1";
        String deleted = rows(deletions);
        assertThat(deleted).isNotEmpty();

        ok("migrate");
        assertThat(rows(deletions)).isEqualTo(deleted);
        ok("clone", "create", "trial");
        assertThat(rows("select count(*) from firn_clone_trial.ops.merged_files"))
                .isNotEqualTo(rows("select count(*) from ops.merged_files"));
        ok("run", "ops.merge_orders", "ops.build_marts");

        assertThat(rows("select order_id from silver.order_changes where changed_at > '%s' order by 1"
                        .formatted(logged)))
                .isEqualTo(waiting);
        assertThat(ok("reprocess", "--dry-run")).contains("Nothing in Silver would change");
        ok("verify");
    }

    private String rows(String query) {
        return ok("sql", "--format", "csv", query).replaceFirst(".*\n", "").strip();
    }

    private String ok(String... arguments) {
        Outcome outcome = Outcome.firn(folder, arguments);
        assertThat(outcome.exit()).as(outcome.out() + outcome.err()).isZero();
        return outcome.out();
    }
}
