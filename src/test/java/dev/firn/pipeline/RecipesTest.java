package dev.firn.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Follows the manual's recipes, with the SQL taken from its pages. */
class RecipesTest extends OnWorkbench {
    private static final String VERSIONED = "migrations/versioned/";
    private static final String REPEATABLE = "migrations/repeatable/";

    private final List<String> recipes = Workbench.examples("recipes.md");

    @Test
    void theCutOverMissesNoChangeAndCountsNoneTwice() {
        bench.loadOrders("counted.csv", order(1) + order(2));
        bench.run();
        bench.write(VERSIONED + "V901__total_channels.sql", recipes.get(0));
        bench.ok("migrate");
        bench.run();
        bench.loadOrders("unread.csv", order(3) + order(1).replace("10.00", "15.00"));
        bench.run("merge_orders");
        assertThat(bench.rows("select total_amount from gold.channel_totals")).containsExactly("20.00");

        bench.write(VERSIONED + "V902__cut_over.sql", recipes.get(1));
        bench.ok("migrate");
        bench.loadOrders("later.csv", "2,,,,,,,true\n");
        bench.run();

        assertThat(bench.rows("select total_amount from gold.channel_totals")).containsExactly("25.00");
    }

    @Test
    void silverAsAPlainDynamicTableEqualsTheTasksResult() {
        bench.write(REPEATABLE + "R__450_orders_declared.sql", recipes.get(2));
        bench.ok("migrate");
        RandomFiles files = new RandomFiles(11);
        for (int number = 0; number < 4; number++) {
            bench.land("orders", "file" + number + ".csv", number % 2 == 0 ? files.orders() : files.lines());
        }
        bench.ok("retract", "0003_file2.csv");
        bench.run();

        assertThat(bench.rows("select * from silver.orders_declared order by order_id"))
                .isNotEmpty()
                .isEqualTo(bench.rows("select * from silver.orders order by order_id"));
    }

    @Test
    void aSourceIsAddedByMigrationsAlone() {
        bench.write(
                VERSIONED + "V901__create_bronze_suppliers.sql",
                Workbench.examples("adding-a-source.md").get(0));
        copy(VERSIONED, "V008__create_silver_customers.sql", "V902__create_silver_suppliers.sql");
        copy(REPEATABLE, "R__210_parsed_customers.sql", "R__215_parsed_suppliers.sql");
        copy(REPEATABLE, "R__310_merge_customer_files.sql", "R__315_merge_supplier_files.sql");
        copy(REPEATABLE, "R__510_check_customers.sql", "R__515_check_suppliers.sql");
        repeat("R__140_feeds.sql", " +\\('customers'.*\\)", ",\n");
        repeat("R__140_feeds.sql", "select 'customers'[^;]*", "\nunion all\n");
        repeat("R__320_merge_orders.sql", "call ops.merge_customer_files.*", "\n");
        repeat("R__320_merge_orders.sql", "select distinct 'customers'.*", " union all ");
        repeat("R__600_rebuild_silver.sql", "select 'silver.\\w*customers'.*\n.*", " union all ");
        bench.ok("migrate");

        String file =
                bench.write("s.csv", "Supplier ID,Region\nS1,North\n,South\n").toString();
        bench.ok("load", file, "--feed", "suppliers");
        bench.run();

        assertThat(bench.rows("select supplier_id, region from silver.suppliers"))
                .containsExactly("S1|North");
        assertThat(bench.ok("verify")).contains("ops.check_suppliers");
        assertThat(bench.ok("status")).contains("feed suppliers", "1 missing_supplier_id");
        assertThat(bench.ok("retract", "s.csv")).contains("silver.suppliers");
        assertThat(bench.count("silver.suppliers")).isZero();
    }

    private void copy(String folder, String from, String to) {
        bench.write(folder + to, forSuppliers(Workbench.read(bench.path(folder + from))));
    }

    /** Adds a twin for suppliers after each match. */
    private void repeat(String file, String pattern, String separator) {
        String text = Workbench.read(bench.path(REPEATABLE + file));
        assertThat(text).containsPattern(pattern);
        bench.write(
                REPEATABLE + file,
                Pattern.compile(pattern)
                        .matcher(text)
                        .replaceAll(match -> "$0" + separator + forSuppliers(match.group())));
    }

    private static String forSuppliers(String text) {
        return text.replace("customer", "supplier");
    }
}
