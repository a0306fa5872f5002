package dev.firn.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.sql.Script;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class DriftTest extends OnWorkbench {
    @Test
    void eachChangeByHandIsNamedAndItsSqlPutsItBack() {
        // None of these is drift.
        bench.ok("pause", "ops.build_marts");
        bench.write(
                "migrations/versioned/V900__pending.sql",
                "alter table silver.rejected_orders add column note varchar;");
        bench.edit(
                "migrations/repeatable/5_gold/R__410_gold_daily_order_summary.sql", "sum(amount)::", "max(amount)::");
        execute("""
                alter dynamic table gold.daily_revenue set target_lag = '600 seconds';
                alter dynamic table gold.customer_totals suspend;
                create or replace view ops.current_builds copy grants as (SELECT "BUILDS".TABLE_NAME FROM OPS.BUILDS AS BUILDS -- a remark
                    INNER JOIN OPS.SILVER_STATE AS SILVER_STATE ON BUILDS.REVISION=SILVER_STATE.REVISION)
                """);

        execute("""
                alter table silver.rejected_orders add column hotfix varchar;
                alter table silver.customers drop column region;
                alter table silver.order_lines alter column line_number drop not null;
                alter task ops.merge_orders suspend;
                alter task ops.record_order_changes suspend;
                alter task ops.record_order_changes modify as select 1;
                alter task ops.record_order_changes resume;
                alter task ops.merge_orders set schedule = '1 MINUTE';
                alter task ops.merge_orders resume;
                alter task ops.export_marts suspend;
                alter task ops.export_marts remove after ops.build_marts;
                drop stream silver.orders_stream;
                alter stage gold.exports set comment = 'Mine';
                alter file format bronze.csv_by_name set field_delimiter = ';';
                alter dynamic table gold.orders_enriched set target_lag = '1 day';
                alter warehouse firn_local_pipeline set warehouse_size = large;
                alter schema gold set data_retention_time_in_days = 0;
                create or replace function ops.to_money(figure number(38, 12)) returns number(18, 2) as '0';
                create or replace view ops.check_currencies copy grants comment = 'Gold is adding different currencies. Retract a file, or set currency and deploy.'
                    as select 1 as one where false;
                drop procedure ops.retract(varchar, boolean);
                grant select on table silver.orders to role firn_local_reader;
                revoke select on future views in schema gold from role firn_local_reader;
                create table public.scratch (n int)
                """);
        JsonNode report = JsonMapper.shared().readTree(bench.finding("drift", "--format", "json"));
        assertThat(differences(report))
                .containsExactlyInAnyOrder(
                        "table silver.rejected_orders: column hotfix",
                        "table silver.customers: column region",
                        "table silver.order_lines: column line_number",
                        "task ops.record_order_changes: body",
                        "task ops.merge_orders: schedule",
                        "task ops.export_marts: after",
                        "stream silver.orders_stream: object",
                        "stage gold.exports: comment",
                        "file format bronze.csv_by_name: field_delimiter",
                        "dynamic table gold.orders_enriched: target_lag",
                        "warehouse firn_local_pipeline: warehouse_size",
                        "schema gold: data_retention_time_in_days",
                        "schema gold: grant",
                        "function ops.to_money(number): body",
                        "view ops.check_currencies: query",
                        "procedure ops.retract(varchar, boolean): object",
                        "table silver.orders: grant",
                        "table public.scratch: object");
        assertThat(report.path("not_compared").toString()).contains("R__410_gold_daily_order_summary.sql");

        bench.signInAs("FIRN_LOCAL_OPERATOR");
        assertThat(bench.ok("plan"))
                .contains("The table silver.rejected_orders has the extra column hotfix", "bodies of procedures")
                .doesNotContain("order_lines differs");

        bench.signInAs("FIRN_LOCAL_DEPLOYER");
        execute(report.path("sql").asString());
        assertThat(bench.ok("drift")).contains("Drift in local: none");
        assertThat(bench.problems())
                .contains("task-suspended ops.build_marts")
                .noneMatch(problem -> problem.matches("task-suspended ops.(merge|record|export).*"));
    }

    @Test
    void ownersConstraintsTagsAndPoliciesAreComparedToo() {
        bench.write("migrations/versioned/V900__governed.sql", """
                alter schema ops set data_retention_time_in_days = 1;
                create tag ops.level;
                create masking policy ops.blank as (cell varchar) returns varchar -> '';
                create table ops.people (
                    id int primary key,
                    email varchar with masking policy ops.blank with tag (ops.level = 'high')
                );
                create view ops.emails as select email from ops.people;
                """);
        bench.ok("migrate");
        execute("""
                alter table ops.people drop primary key;
                alter table ops.people add unique (email);
                alter table ops.people modify column email unset masking policy;
                alter table ops.people modify column email set tag ops.level = 'low';
                alter view ops.emails set secure;
                alter schema ops set data_retention_time_in_days = 0;
                """);
        bench.administer("create role helper", "grant role helper to role firn_local_deployer");
        execute("grant ownership on view ops.emails to role helper copy current grants");

        JsonNode report = JsonMapper.shared().readTree(bench.finding("drift", "--format", "json"));

        assertThat(report.path("differences").findValuesAsString("description"))
                .containsExactlyInAnyOrder(
                        "The schema ops differs in its data_retention_time_in_days: '0', and not '1'.",
                        "The table ops.people lacks the primary key (id).",
                        "The table ops.people has the extra unique (email).",
                        "The table ops.people differs in its masking policy on email: none, and not 'ops.blank'.",
                        "The table ops.people differs in its tag on email: 'ops.level = 'low'', and not 'ops.level = 'high''.",
                        "The view ops.emails is secure, and should not be.",
                        "The view ops.emails differs in its owner: 'role helper', and not 'role firn_local_deployer'.");
        execute(report.path("sql").asString());
        assertThat(bench.ok("drift")).contains("Drift in local: none").doesNotContain("Not compared");
    }

    private static List<String> differences(JsonNode report) {
        return report.path("differences")
                .valueStream()
                .map(each -> each.path("object").asString() + ": "
                        + each.path("aspect").asString())
                .toList();
    }

    private void execute(String script) {
        Script.split(script).forEach(statement -> bench.warehouse().execute(statement.text()));
    }
}
