package dev.firn.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Tasks;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The two graphs on their schedules, whole and broken. */
class TaskGraphsTest extends OnWorkbench {
    private static final String EXPORT = "migrations/repeatable/5_gold/R__440_export_marts.sql";
    private static final String EXPORT_HEADER = "\"sku\",\"orders\",\"units\",\"revenue\"";

    @Test
    void aBrokenMergeKeepsItsRowsSuspendsAfterThreeRunsAndCatchesUpOnceFixed() {
        bench.edit(MERGE, "sku = winners.sku,", "sku = winners.no_such_column,");
        bench.ok("migrate");
        bench.loadOrders("a.csv", order(1) + "x,,,,,,,\n");

        assertThat(bench.finding("run", "merge_orders")).contains("NO_SUCH_COLUMN", "ops.merge_orders failed");
        assertThat(bench.finding("status")).contains("ops.merge_orders: error [task-failing]");
        bench.advance(Duration.ofMinutes(30));

        assertThat(states("ops.merge_orders")).containsExactly("FAILED_AND_AUTO_SUSPENDED", "FAILED", "FAILED");
        assertThat(bench.finding("status")).contains("[task-auto-suspended]", "NO_SUCH_COLUMN");
        assertThat(bench.count("bronze.orders_stream")).isEqualTo(2);
        assertThat(bench.count("silver.rejected_orders")).isZero();

        bench.edit(MERGE, "winners.no_such_column", "winners.sku");
        bench.ok("migrate");
        bench.advance(Duration.ofMinutes(6));

        assertThat(bench.count("silver.orders")).isEqualTo(1);
        assertThat(bench.count("silver.rejected_orders")).isEqualTo(1);
        bench.verify();
        bench.ok("status");
    }

    @Test
    void changesThatAFailedChildLeftArePickedUpWithoutNewOrders() {
        bench.warehouse().execute("alter table silver.order_changes rename to silver.hidden");
        bench.loadOrders("a.csv", order(1));
        bench.advance(Duration.ofMinutes(6));
        assertThat(bench.finding("status")).contains("ops.record_order_changes: error [task-failing]");

        bench.warehouse().execute("alter table silver.hidden rename to silver.order_changes");
        bench.advance(Duration.ofMinutes(5));

        assertThat(bench.rows("select order_id, change_type from silver.order_changes"))
                .containsExactly("1|INSERT");
    }

    @Test
    void ordersKeepFlowingWhileTheExportIsBroken() {
        bench.edit(EXPORT, "from gold.sku_sales", "from gold.no_such_mart");
        bench.ok("migrate");
        for (int attempt = 0; attempt < 3; attempt++) {
            bench.finding("run", "build_marts");
        }
        bench.loadOrders("a.csv", order(1));
        bench.advance(Duration.ofMinutes(6));

        assertThat(bench.count("silver.orders")).isEqualTo(1);
        assertThat(bench.finding("status"))
                .contains("ops.build_marts: error [task-auto-suspended]", "ops.export_marts failed");
    }

    @Test
    void anIdleDayRunsNoBodyOfTheIngestionGraph() {
        bench.advance(Duration.ofDays(1));

        assertThat(states("ops.merge_orders")).hasSizeGreaterThan(280).containsOnly("SKIPPED");
        assertThat(states("ops.record_order_changes")).isEmpty();
        assertThat(states("ops.export_marts")).containsExactly("SUCCEEDED");
        assertThat(bench.ok("status")).contains("local is healthy");
    }

    @Test
    void theExportIsSafeInASpreadsheetOutlivesAFailedBuildAndEmptiesWithTheMart() {
        bench.loadOrders("a.csv", order(1) + order(2).replace("TENT", "=1+1") + order(3).replace("TENT", ""));
        bench.run();
        List<String> export = export();
        assertThat(export)
                .hasSize(4)
                .startsWith(EXPORT_HEADER, "\"'=1+1\",\"1\",\"0\",\"10.00\"", "\"TENT\",\"1\",\"0\",\"10.00\"")
                .endsWith(",\"1\",\"0\",\"10.00\"");

        bench.ok("retract", "a.csv");
        bench.warehouse().execute("alter table gold.sku_sales rename to gold.hidden");
        assertThat(bench.finding("run", "build_marts")).containsPattern("not run +ops.export_marts");
        assertThat(export()).isEqualTo(export);

        bench.warehouse().execute("alter table gold.hidden rename to gold.sku_sales");
        bench.run();
        assertThat(export()).containsExactly(EXPORT_HEADER);
    }

    private List<String> export() {
        Path file = bench.write("downloads/sku_sales.csv", "");
        bench.warehouse().run("get @gold.exports/sku_sales.csv " + Quoting.literal("file://" + file.getParent()));
        return Workbench.read(file).lines().toList();
    }

    private List<String> states(String task) {
        return Tasks.history(bench.warehouse(), Name.parse(task), Duration.ofDays(2)).stream()
                .filter(run -> run.completedAt().isPresent())
                .map(Tasks.Run::state)
                .toList();
    }
}
