package dev.firn.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The custom incremental tables hold history, which outlasts a stop that is longer than the retention. */
class GoldHistoryTest extends OnWorkbench {
    private static final List<String> TABLES = List.of("orders_enriched", "customer_totals", "deleted_orders");

    @BeforeEach
    void deleteOneOrderOfThree() {
        bench.load("customers", "c.csv", "customer_id,customer_name\nA,Alpine\n");
        bench.loadOrders("a.csv", sale(1, "A") + sale(2, "Bo@example.com") + sale(3, "A"));
        bench.run();
        bench.loadOrders("b.csv", deletion(2));
        bench.load("customers", "d.csv", "customer_id,customer_name\nA,Renamed\n");
        bench.run();
    }

    @Test
    void aPauseOfEverythingThatOutlastsTheRetentionAndTheStreamsLosesNothing() {
        bench.warehouse().execute("alter schema bronze set max_data_extension_time_in_days = 1");
        bench.warehouse().execute("alter schema silver set max_data_extension_time_in_days = 1");
        bench.ok("pause", "--all");
        bench.loadOrders("c.csv", deletion(3) + sale(4, "A"));
        bench.advance(Duration.ofHours(26));
        bench.ok("resume", "--all");

        requireWhole();
    }

    @Test
    void tablesThatHaveLostTheirPlaceRestartWithTheirHistoriesAndGrants() {
        bench.warehouse().execute("grant select on dynamic table gold.deleted_orders to role public");
        bench.ok("pause", "--all");
        TABLES.forEach(table -> bench.warehouse().execute("alter dynamic table gold." + table + " suspend"));
        bench.loadOrders("c.csv", deletion(3) + sale(4, "A"));
        bench.warehouse().run("call ops.merge_orders()");
        bench.advance(Duration.ofHours(26));
        assertThat(bench.firn("sql", "alter dynamic table gold.deleted_orders refresh")
                        .err())
                .contains("past its retention");

        bench.ok("sql", "call ops.restart_gold()");
        bench.ok("sql", "call ops.restart_gold()");
        bench.ok("resume", "--all");

        requireWhole();
        assertThat(bench.rows("show grants on dynamic table gold.deleted_orders"))
                .anyMatch(grant -> grant.contains("|PUBLIC|"));
        assertThat(bench.count("ops.kept_deleted_orders") + bench.count("ops.kept_customer_names"))
                .isZero();
    }

    @Test
    void theDeletionLogForgetsAnAddressInAnyLetterCaseAndOtherIdsExactly() {
        bench.loadOrders("c.csv", sale(4, "BO@example.com"));
        bench.run();
        bench.warehouse().execute("""
                insert into ops.erasures (person_column, salt, digest, erased_at)
                select 'customer_id', 's', sha2('s' || column1, 256), sysdate()
                from values ('bo@example.com'), ('BO@example.com'), ('a')""");
        bench.warehouse().execute("delete from silver.orders where order_id in (3, 4)");
        bench.warehouse().run("alter dynamic table gold.deleted_orders refresh");

        assertThat(bench.rows("select order_id, customer_id from gold.deleted_orders order by 1"))
                .containsExactly("2|null", "3|A", "4|null");
    }

    private void requireWhole() {
        bench.run();
        bench.verify();
        assertThat(bench.rows("select order_id, amount, cause from gold.deleted_orders order by 1"))
                .containsExactly("2|2.00|source", "3|3.00|source");
        assertThat(bench.rows("select customer_id, order_count, total_amount from gold.customer_totals"))
                .containsExactly("A|2|5.00");
        assertThat(bench.rows("select order_id, customer_name from gold.orders_enriched order by 1"))
                .containsExactly("1|Alpine", "4|Renamed");
    }

    private static String sale(int id, String customer) {
        return "%d,%s,TENT,2026-03-01,paid,%d.00,2026-03-01 10:00:00,\n".formatted(id, customer, id);
    }

    private static String deletion(int id) {
        return id + ",,,,,,2026-03-02 10:00:00,true\n";
    }
}
