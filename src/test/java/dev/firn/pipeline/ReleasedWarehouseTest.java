package dev.firn.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.deploy.Deployed;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Warehouses that earlier releases deployed and filled, with rows waiting in their streams. The archives are never rebuilt. */
class ReleasedWarehouseTest {
    @TempDir
    Path folder;

    @Test
    void upgradesWithMigrateAloneAndLogsNoChangeOfItsOwn() throws IOException {
        open("1-demo.zip");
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

    /**
     * Order 1 is shipped, late on 30 June in its own zone. Order 2 was cancelled with an amount of 0, and order 3 deleted
     * with no version, both to no effect. Order 4 is pending, 5 had no status, 6 is waiting, and Shopify's is partly
     * refunded. Their customer has been renamed since.
     */
    @Test
    void theOrdersOfFormatTwoFollowTodaysRules() throws IOException {
        open("2-shop.zip");
        String logged = rows("select max(changed_at) from silver.order_changes");
        assertThat(Outcome.firn(folder, "status").out()).contains("[older-schema]", "ops.merge_orders");
        for (String command : List.of("load a.csv", "verify", "reprocess", "retract a.csv", "erase customer_id=C-1")) {
            Outcome refused = Outcome.firn(folder, command.split(" ", -1));
            assertThat(refused.exit()).as(command).isEqualTo(2);
            assertThat(refused.err()).containsOnlyOnce("older schema").contains("firn migrate");
        }
        assertThat(Outcome.firn(folder, "clone", "create", "trial").err()).contains("firn reprocess --clone trial");
        String revenue = "select order_date, paid_revenue, refunded_amount from gold.daily_revenue order by 1";

        ok("migrate");
        assertThat(rows(revenue).lines())
                .containsExactly("2026-06-30,10.00,0.00", "2026-07-01,5.00,0.00", "2026-07-02,60.00,0.00");
        assertThat(rows("select sku, revenue from gold.sku_sales order by 1").lines())
                .containsExactly("PEG,60.00", "TENT,10.00", ",5.00");
        ok("run");
        ok("verify");
        assertThat(rows("select order_id, change_type from silver.order_changes where changed_at > '%s' order by 1"
                                .formatted(logged))
                        .lines())
                .containsExactly("2,UPDATE", "3,DELETE", "6,INSERT");
        assertThat(rows("select customer_name, status_class from gold.orders_enriched where order_id = 1"))
                .isEqualTo("Alpine,PAID");

        Path export = Files.writeString(folder.resolve("shopify.csv"), """
                Name,Financial Status,Total,Refunded Amount,Created at,Lineitem quantity,Lineitem price,Lineitem sku
                #1001,partially_refunded,60.00,15.00,2026-07-02 10:00:00 -0700,1,60.00,PEG
                """);
        Path plain = Files.writeString(folder.resolve("plain.csv"), "order_id,ordered_at,amount\n5,2026-07-01,5.00\n");
        assertThat(ok("load", export.toString(), plain.toString()).lines())
                .hasSize(2)
                .allMatch(line -> line.contains("skipped"));
        ok("reprocess");
        ok("verify");
        assertThat(rows(revenue)).contains("2026-07-02,45.00,15.00");
    }

    private void open(String archive) throws IOException {
        Deployed.projectInto(folder);
        try (FileSystem zip = FileSystems.newFileSystem(Path.of("src/test/resources/formats", archive))) {
            Deployed.copy(zip.getPath("/"), folder.resolve(".firn"));
        }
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
