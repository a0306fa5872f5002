package dev.firn.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlertsTest extends OnWorkbench {
    @Test
    void eachTroubleIsSentAndPausingAllStopsEverythingThatSpends() {
        bench.administer(Workbench.examples("guides/alerts.md")
                .get(0)
                .replace("firn_dev", "firn_local")
                .split(";\\s*"));
        bench.administer(
                "create storage integration shop type = external_stage storage_provider = 'S3' enabled = true"
                        + " storage_aws_role_arn = 'arn' storage_allowed_locations = ('s3://shop/')",
                "grant usage on integration shop to role firn_local_deployer");
        bench.addLocation("s3", "s3_url = \"s3://shop/in/\"\ns3_integration = \"SHOP\"");
        bench.addLocation(
                "alerts", "alert_integration = \"FIRN_ALERTS\"\nfeed_silence_hours = \"1\"\nrecluster = \"resume\"");
        bench.warehouse().execute("alter dynamic table gold.daily_revenue suspend");
        bench.ok("migrate");
        bench.warehouse().execute("execute alert ops.tell_of_troubles");
        assertThat(sent()).isEmpty();

        bench.write(".firn/buckets/shop/in/SNOWFLAKE_WEBHOOK_SECRET_broken.csv", "order_id\n\"1\n");
        bench.load("customers", "c.csv", "customer_id\nA\n");
        bench.warehouse().execute("alter table silver.orders add column note varchar");
        bench.warehouse().execute("drop table ops.customer_batch");
        bench.advance(Duration.ofMinutes(61));
        assertThat(sent())
                .singleElement()
                .asString()
                .contains("Task ops.merge_orders failed", "CUSTOMER_BATCH", "REDACTED_broken.csv was not loaded")
                .contains(
                        "Dynamic table gold.customer_totals did not refresh", "Feed orders has had no file for 1 hour");

        bench.signInAs("FIRN_LOCAL_OPERATOR");
        assertThat(bench.firn("pause", "--all").err())
                .contains("the clustering of silver.orders", "as the role that owns");
        bench.signInAs("FIRN_LOCAL_DEPLOYER");
        assertThat(bench.ok("pause", "--all")).isEqualToIgnoringNewLines("Suspended the clustering of silver.orders");
        assertThat(bench.rows("show alerts in database"))
                .singleElement()
                .asString()
                .contains("|suspended|");
        assertThat(bench.rows("select system$pipe_status('bronze.orders_pipe')").get(0))
                .contains("PAUSED");
        assertThat(bench.rows("show dynamic tables in database")).allMatch(table -> table.contains("|SUSPENDED|"));

        assertThat(bench.ok("resume", "--all"))
                .contains(
                        "alert ops.tell_of_troubles",
                        "pipe bronze.orders_pipe",
                        "gold.daily_order_summary",
                        "clustering",
                        "ops.build_marts")
                .doesNotContain("gold.daily_revenue");
        assertThat(bench.problems())
                .filteredOn(problem -> problem.startsWith("table-suspended"))
                .containsExactly("table-suspended gold.daily_revenue");
        bench.warehouse().execute("alter stage bronze.bucket set url = 's3://shop/other/'");
        bench.warehouse().execute("execute alert ops.tell_of_troubles");
        assertThat(sent().get(1))
                .contains("Pipe bronze.orders_pipe has stopped")
                .doesNotContain("broken.csv", "Feed orders");
    }

    @Test
    void anAlertThatLacksAPrivilegeShowsInStatusAndDoctorGivesTheCure() {
        bench.administer(
                "create notification integration firn_alerts type = email enabled = true default_recipients = ('a@example.com')",
                "revoke database role snowflake.alert_viewer from role firn_local_deployer");
        bench.addLocation("alerts", "alert_integration = \"FIRN_ALERTS\"");
        bench.ok("migrate");
        bench.warehouse().execute("execute alert ops.tell_of_troubles");
        assertThat(bench.problems()).containsExactly("alert-failing ops.tell_of_troubles");

        String[] cures = bench.finding("doctor")
                .lines()
                .filter(line -> line.contains("An administrator runs: "))
                .map(line -> line.split("runs: ", 2)[1])
                .toArray(String[]::new);
        assertThat(cures)
                .containsExactly(
                        "grant database role snowflake.alert_viewer to role FIRN_LOCAL_DEPLOYER;",
                        "grant usage on integration FIRN_ALERTS to role FIRN_LOCAL_DEPLOYER;");
        bench.administer(cures);
        bench.warehouse().execute("execute alert ops.tell_of_troubles");
        bench.ok("status");
    }

    @Test
    void aMessageLeavesOutTheValueThatAnErrorQuotes() {
        bench.addLocation("alerts", "alert_integration = \"FIRN_ALERTS\"");
        bench.ok("migrate");
        bench.warehouse()
                .execute(
                        "create task ops.careless warehouse = firn_local_pipeline as select 'o''neil@example.com'::number");
        // EXECUTE TASK alone would return before the run has ended.
        Outcome run = bench.firn("run", "ops.careless");
        assertThat(run.out() + run.err()).contains("Numeric value");
        bench.advance(Duration.ofSeconds(1));

        assertThat(bench.rows("call ops.troubles(null, current_timestamp())"))
                .singleElement()
                .asString()
                .contains("Task ops.careless failed", "Numeric value (not shown)")
                .doesNotContain("neil");
    }

    private List<String> sent() {
        assertThat(
                        bench.rows(
                                "select sql_error_message from table(information_schema.alert_history()) where state like '%FAILED'"))
                .isEmpty();
        return bench.rows(
                "select message_source_info::varchar from table(information_schema.notification_history()) order by created");
    }
}
