package dev.firn.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EndToEndTest extends OnWorkbench {
    private static final String HISTORY = """
            order_id,customer_id,amount,status,order_date
            71,K1,120.00,pending,2026-02-09
            72,K2,33.35,shipped,2026-02-09
            73,K1,,pending,2026-02-10
            74,K3,410.10,pending,2026-02-10
            """;
    private static final String INCREMENT = """
            order_id,customer_id,amount,status,order_date
            71,K1,120.00,shipped,2026-02-09
            75,K4,18.05,pending,2026-02-11
            76,K2,-9.00,pending,2026-02-11
            """;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void filesWithoutVersionsGiveOneResultHoweverTheyAreBatched(boolean runBetween) {
        bench.ok("load", bench.write("history.csv", HISTORY).toString());
        if (runBetween) {
            bench.ok("run");
            assertThat(bench.count("silver.orders")).isEqualTo(3);
        }
        bench.ok("load", bench.write("increment.csv", INCREMENT).toString());
        bench.ok("run");

        assertThat(bench.count("bronze.orders")).isEqualTo(7);
        assertThat(bench.rows("select order_id, status from silver.orders order by order_id"))
                .containsExactly("71|SHIPPED", "72|SHIPPED", "74|PENDING", "75|PENDING");
        assertThat(bench.rows("select order_id, source_row, reason from silver.rejected_orders order by order_id"))
                .containsExactly("73|4|missing_amount", "76|4|amount_not_positive");
        assertThat(bench.rows("select sum(total_revenue) from gold.daily_order_summary"))
                .containsExactly("581.50");
        bench.ok("verify");
    }

    @Test
    void refundsDuplicatesAndAStaleUpdateLeaveSilverEqualToARebuild() {
        for (int batch = 1; batch <= 3; batch++) {
            StringBuilder rows = new StringBuilder();
            String line = "%d,A,TENT,2026-03-01,%s,10.00,2026-03-0" + batch + " 12:00:00,\n";
            IntStream.range(batch * 100, batch * 100 + 100).forEach(id -> rows.append(line.formatted(id, "paid")));
            IntStream.range(batch * 100, batch * 100 + 5).forEach(id -> rows.append(line.formatted(id, "paid")));
            IntStream.range(100, batch * 10 + 90).forEach(id -> rows.append(line.formatted(id, "refunded")));
            bench.loadOrders("batch.csv", rows.toString());
            bench.run();
            bench.verify();
        }
        bench.loadOrders("stale.csv", "100,A,TENT,2026-03-01,paid,10.00,2026-03-01 13:00:00,\n");
        bench.run();

        assertThat(bench.rows("select orders, paid_revenue, refunded_amount from gold.daily_revenue"))
                .containsExactly("300|2800.00|200.00");
        bench.verify();
    }

    @Test
    void theDemoCanBeRepeated() {
        String first = bench.ok("demo");
        String second = bench.ok("demo");

        assertThat(first).contains("amount_not_positive", "checks passed").doesNotContain("loaded before");
        assertThat(second).contains("loaded before").endsWith(first.substring(first.indexOf("== gold.daily_revenue")));
    }

    @Test
    void runTakesRootsByNameAndRefusesOtherTasks() {
        bench.loadOrders("a.csv", order(1));

        assertThat(bench.ok("run", "build_marts")).contains("ops.export_marts").doesNotContain("ops.merge_orders");
        assertThat(bench.count("silver.orders")).isZero();
        Outcome child = bench.firn("run", "ops.export_marts");
        assertThat(child.exit()).isEqualTo(2);
        assertThat(child.err()).contains("ops.merge_orders, ops.build_marts");
    }
}
