package dev.firn.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.pipeline.Correction.TableChange;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class CorrectionsTest extends OnWorkbench {
    private static final String GOOD = """
            1,A,TENT,2026-03-01,paid,10.00,2026-03-01,
            2,B,ROPE,2026-03-01,paid,20.00,2026-03-01,
            """;
    private static final String WRONG = """
            1,B,TENT,2026-03-05,paid,999.00,2099-01-01,
            2,,,,,,2099-01-01,true
            3,C,ROPE,2026-03-01,paid,30.00,2099-01-01,
            x,,,,,,,
            """;
    private static final String CORRECTION = "1,A,TENT,2026-03-01,refunded,10.00,2026-03-02,\n";

    @Test
    void afterARetractionThePipelineEqualsOneThatNeverSawTheFile(@TempDir Path elsewhere) {
        bench.loadOrders("good.csv", GOOD);
        bench.run();
        bench.loadOrders("wrong.csv", WRONG);
        bench.loadOrders("correction.csv", CORRECTION);
        bench.run();
        List<String> spoiled = List.of("1|999.00", "3|30.00");
        assertThat(bench.rows("select order_id, amount from silver.orders order by 1"))
                .isEqualTo(spoiled);

        assertThat(bench.corrections().retract("wrong.csv", true).tables())
                .containsExactly(
                        new TableChange("silver.orders", 1, 1, 1), new TableChange("silver.rejected_orders", 0, 0, 1));
        assertThat(bench.rows("select order_id, amount from silver.orders order by 1"))
                .isEqualTo(spoiled);
        assertThat(bench.count("ops.retractions")).isZero();

        bench.ok("retract", "wrong.csv");
        bench.run();

        try (Workbench unspoiled = new Workbench(elsewhere)) {
            unspoiled.loadOrders("good.csv", GOOD);
            unspoiled.loadOrders("correction.csv", CORRECTION);
            unspoiled.run();
            for (String table : List.of(
                    "silver.orders",
                    "silver.rejected_orders",
                    "gold.daily_revenue",
                    "gold.daily_order_summary",
                    "gold.customer_totals",
                    "gold.orders_enriched",
                    "gold.sku_sales")) {
                assertThat(bench.rows("select * from " + table))
                        .as(table)
                        .containsExactlyInAnyOrderElementsOf(unspoiled.rows("select * from " + table));
            }
        }
        assertThat(bench.count("bronze.orders")).isEqualTo(7);
        assertThat(bench.count("ops.retractions where retracted_by is not null"))
                .isEqualTo(1);
        bench.verify();
    }

    @Test
    void aFileCanBeRetractedWhileItWaitsAndThenLoadedAgain() {
        String file = bench.write("a.csv", Workbench.HEADER + GOOD).toString();
        bench.ok("load", file);
        bench.ok("retract", file);
        assertThat(bench.ok("retract", file)).contains("already retracted");
        bench.run();
        assertThat(bench.count("silver.orders")).isZero();

        bench.ok("load", file);
        bench.run();
        assertThat(bench.count("silver.orders")).isEqualTo(2);
    }

    @Test
    void anUnknownOrAmbiguousNameRetractsNothing() {
        String first = bench.load("orders", "a.csv", Workbench.HEADER + order(1));
        String second = bench.load("orders", "a.csv", Workbench.HEADER + order(2));
        bench.run();

        Outcome unknown = bench.firn("retract", "it's%.csv");
        Outcome ambiguous = bench.firn("retract", "a.csv");
        assertThat(List.of(unknown.exit(), ambiguous.exit())).containsOnly(2);
        assertThat(ambiguous.err()).contains(first, second);

        bench.ok("retract", first);
        assertThat(bench.rows("select order_id from silver.orders")).containsExactly("2");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aBackslashIsPartOfANameOrElseEndsAFolder() {
        String plain = bench.load("orders", "a.csv", Workbench.HEADER + order(1));
        String odd = bench.load("orders", "march\\a.csv", Workbench.HEADER + order(2));

        assertThat(bench.ok("retract", "march\\a.csv", "--dry-run")).contains(odd);
        assertThat(bench.ok("retract", "C:\\exports\\a.csv", "--dry-run")).contains(plain);
    }

    @Test
    void reprocessAppliesARelaxedRuleAndWritesOnlyTheDifferences() {
        bench.loadOrders("a.csv", GOOD + "3,A,GIFT,2026-03-01,paid,0.00,,\n");
        bench.run();
        bench.edit(RULES, "amount <= 0", "amount < 0");
        bench.ok("migrate");
        assertThat(bench.finding("verify")).contains("firn reprocess");

        assertThat(bench.ok("reprocess", "--dry-run", "--format", "csv"))
                .isEqualTo("table,added,changed,removed\nsilver.orders,1,0,0\nsilver.rejected_orders,0,0,1\n");
        assertThat(bench.count("silver.orders")).isEqualTo(2);
        bench.ok("reprocess");

        assertThat(bench.rows("select order_id, metadata$action from silver.orders_stream"))
                .containsExactly("3|INSERT");
        assertThat(bench.count("silver.rejected_orders")).isZero();
        bench.verify();

        bench.run();
        assertThat(bench.ok("reprocess")).contains("Nothing in Silver changed");
        assertThat(bench.count("silver.orders_stream")).isZero();
    }

    @Test
    void reprocessAppliesATightenedRuleByGoingBackToTheVersionBefore() {
        bench.loadOrders("a.csv", GOOD + "1,A,TENT,2026-03-01,paid,2.00,2026-03-02,\n");
        bench.run();
        bench.edit(RULES, "amount <= 0", "amount <= 5");
        bench.ok("migrate");
        bench.ok("reprocess");

        assertThat(bench.rows("select order_id, amount from silver.orders order by 1"))
                .containsExactly("1|10.00", "2|20.00");
        bench.verify();
    }

    @Test
    void reprocessRecoversWhatAReplacedStreamLostAndTheTaskDoublesNothing() {
        bench.loadOrders("lost.csv", order(1));
        bench.warehouse()
                .execute("create or replace stream bronze.orders_stream on table bronze.orders append_only = true");
        bench.loadOrders("waiting.csv", order(2) + "x,,,,,,,\n");

        assertThat(bench.finding("verify"))
                .contains("lost.csv", "firn reprocess")
                .doesNotContain("waiting.csv");
        assertThat(bench.finding("status")).contains("[files-lost]", "firn reprocess");
        bench.ok("reprocess");
        bench.run();

        assertThat(bench.count("silver.orders")).isEqualTo(2);
        assertThat(bench.count("silver.rejected_orders")).isEqualTo(1);
        bench.verify();
    }

    @Test
    void reprocessBesideARunningTaskLogsEachChangeOnce() {
        for (int id = 1; id <= 2; id++) {
            bench.loadOrders(id + ".csv", order(id) + "x,,,,,,,\n");
            bench.warehouse().execute("execute task ops.merge_orders");
            bench.corrections().reprocess(false);
        }
        bench.run();

        assertThat(bench.rows("select order_id, change_type from silver.order_changes order by 1"))
                .containsExactly("1|INSERT", "2|INSERT");
        assertThat(bench.count("silver.rejected_orders")).isEqualTo(2);
    }

    @Test
    void theRunbookRecoversEveryRowAfterAPauseOfFifteenDays() {
        bench.set("target_lag", "1 DAYS");
        bench.ok("migrate");
        bench.loadOrders("unlogged.csv", order(1));
        bench.warehouse().run("call ops.merge_orders()");
        bench.ok("pause");
        bench.loadOrders("waiting.csv", order(2));

        bench.advance(Duration.ofDays(12));
        assertThat(bench.finding("status")).contains("bronze.orders_stream: error [stream-near-stale]");
        bench.advance(Duration.ofDays(3));
        assertThat(bench.finding("status")).contains("bronze.orders_stream: error [stream-stale]", "firn reprocess");
        assertThat(bench.finding("verify")).contains("waiting.csv", "firn reprocess");

        assertThat(bench.ok("reprocess", "--dry-run")).contains("bronze.orders_stream is stale, and would be replaced");
        bench.ok("reprocess");
        bench.ok("resume");
        bench.ok("run");

        assertThat(bench.rows("select order_id, change_type from silver.order_changes order by 1"))
                .containsExactly("1|INSERT", "2|INSERT");
        assertThat(bench.rows("select order_count from gold.customer_totals")).containsExactly("2");
        bench.ok("verify");
        bench.ok("status");
    }
}
