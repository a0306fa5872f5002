package dev.firn.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.warehouse.Warehouse;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The shipped roles under enforced privileges: each command as the least role that the docs name for it. */
class RolesTest extends OnWorkbench {
    @Test
    void operatorRunsEveryCommandButADeployAndTheReaderSeesOnlyGold() {
        bench.write(
                "env/ops.toml",
                Workbench.read(bench.path("env/local.toml"))
                        .replace("environments.local", "environments.ops")
                        .replace("role = \"FIRN_LOCAL_DEPLOYER\"", "role = \"FIRN_LOCAL_OPERATOR\""));
        String kept = bench.write("kept.csv", Workbench.HEADER + order(1)).toString();
        // With semicolons it is converted, so its original is staged too.
        String wrong = bench.write("wrong.csv", (Workbench.HEADER + order(2)).replace(',', ';'))
                .toString();

        assertThat(operator("sql", "select current_role()")).contains("FIRN_LOCAL_OPERATOR");
        operator("load", kept, wrong);
        operator("pause");
        operator("sql", "alter dynamic table gold.customer_totals suspend");
        assertThat(operator("run")).containsPattern("gold.customer_totals +it was suspended on purpose");
        assertThat(bench.finding("verify", "--env", "ops"))
                .contains("It was suspended on purpose and is not refreshed");
        assertThat(bench.count("gold.customer_totals")).isZero();
        operator("sql", "alter dynamic table gold.customer_totals resume");
        operator("retract", "wrong.csv");
        operator("reprocess");
        operator("resume");
        operator("run");
        operator("verify");
        assertThat(operator("status")).contains("ops.merge_orders", "gold.daily_revenue", "kept.csv", "healthy");
        assertThat(operator("plan")).contains("no changes");
        assertThat(operator("info")).contains("V002");
        operator("unlock");

        Environment local = Project.at(bench.path("")).withVariables(Map.of()).environment("local");
        try (Warehouse operator = Warehouse.connect(local.asRole("FIRN_LOCAL_OPERATOR"))) {
            refused(
                    operator,
                    "delete from silver.orders",
                    "update bronze.orders set amount = '0'",
                    "delete from ops.loads",
                    "drop table gold.sku_sales",
                    "create table ops.mine (n int)",
                    "alter task ops.merge_orders set schedule = '1 MINUTE'",
                    "call ops.merge_orders()",
                    "grant select on table silver.orders to role firn_local_reader",
                    "use role firn_local_deployer");
        }
        try (Warehouse reader = Warehouse.connect(local.asRole("firn_local_reader"))) {
            assertThat(reader.queryOne("select sum(orders) as n from gold.daily_revenue")
                            .number("n"))
                    .isEqualTo(1);
            assertThat(reader.query("list @gold.exports")).hasSize(1);
            assertThat(reader.query("show schemas"))
                    .extracting(row -> row.text("name"))
                    .containsExactly("GOLD");
            assertThat(reader.query("show tasks in database firn")).isEmpty();
            refused(
                    reader,
                    "select * from silver.orders",
                    "select * from bronze.orders",
                    "select * from ops.loads",
                    "list @bronze.landing",
                    "remove @gold.exports",
                    "delete from gold.sku_sales",
                    "alter dynamic table gold.daily_revenue refresh",
                    "execute task ops.merge_orders");
        }
        refused(
                bench.warehouse(),
                "use role accountadmin",
                "create role mine",
                "alter warehouse firn_local_pipeline unset resource_monitor");

        bench.write("migrations/versioned/V900__mine.sql", "create table silver.mine (n int);");
        assertThat(bench.firn("migrate", "--env", "ops").err()).contains("[role-refused]", "unset FIRN_ROLE");
        assertThat(bench.rows("show tables like 'mine' in schema silver")).isEmpty();
        assertThat(bench.rows("select token, unfinished_since from ops.deploy_lock"))
                .containsExactly("null|null");
    }

    private String operator(String... arguments) {
        return bench.ok(
                Stream.concat(Stream.of(arguments), Stream.of("--env", "ops")).toArray(String[]::new));
    }

    private static void refused(Warehouse session, String... statements) {
        for (String statement : statements) {
            assertThatThrownBy(() -> session.execute(statement), statement)
                    .as(statement)
                    .hasMessageFindingMatch("not authorized|access control error|Unknown user-defined procedure");
        }
    }
}
