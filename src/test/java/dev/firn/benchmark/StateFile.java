package dev.firn.benchmark;

import dev.firn.warehouse.Warehouse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.duckdb.DuckDBDriver;

/** Looks into a site's DuckDB file while no engine has it open. */
final class StateFile {
    private static final List<String> TABLES = List.of(
            "silver.orders",
            "silver.order_versions",
            "silver.order_changes",
            "silver.rejected_orders",
            "silver.customers",
            "gold.daily_revenue",
            "gold.daily_order_summary",
            "gold.sku_sales",
            "gold.orders_enriched",
            "gold.customer_totals",
            "gold.deleted_orders");

    private StateFile() {}

    /**
     * Fails unless each table has the baseline's rows, as often, in all the baseline's columns. Those are all but the
     * staged file's name and the clock times.
     */
    static void requireSameTables(Site site, Path baseline) throws SQLException {
        Map<String, String> theirs = new LinkedHashMap<>();
        Map<String, String> ours = new LinkedHashMap<>();
        try (Connection connection = open(baseline);
                Warehouse warehouse = Warehouse.connect(site.environment())) {
            for (String table : TABLES) {
                String columns =
                        String.join(", ", column(connection, "select column_name from (describe " + table + ")"));
                theirs.put(table, "select " + columns + " from baseline." + table);
                warehouse.execute("select " + columns + " from " + table + " limit 0");
                String translation =
                        warehouse.queryOne("select system$duckdb_sql() as sql").text("sql");
                // The engine adds a limit of its own, which bounds the size of a result.
                ours.put(table, translation.replaceAll(" limit [0-9]+", ""));
            }
        }
        try (Connection connection = open(site);
                Statement statement = connection.createStatement()) {
            statement.execute("attach '" + baseline.toString().replace("'", "''") + "' as baseline (read_only)");
            for (String table : TABLES) {
                List<String> differences = column(
                        connection,
                        "select difference::varchar from (((%1$s) except all (%2$s)) union all ((%2$s) except all (%1$s))) as difference limit 3"
                                .formatted(ours.get(table), theirs.get(table)));
                if (!differences.isEmpty()) {
                    throw new IllegalStateException(table + " differs from the baseline's: " + differences);
                }
            }
        }
    }

    static long loggedChanges(Site site) throws SQLException {
        try (Connection connection = open(site)) {
            List<String> logs = column(
                    connection, "select table_name from duckdb_tables() where table_name similar to 't[0-9]+_log'");
            if (logs.isEmpty()) {
                throw new IllegalStateException("the engine's change logs were not found");
            }
            long rows = 0;
            for (String log : logs) {
                rows += Long.parseLong(
                        column(connection, "select count(*) from " + log).get(0));
            }
            return rows;
        }
    }

    private static Connection open(Site site) throws SQLException {
        return open(site.environment().stateFolder().orElseThrow().resolve("warehouse.duckdb"));
    }

    private static Connection open(Path file) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty(DuckDBDriver.DUCKDB_READONLY_PROPERTY, "true");
        settings.setProperty("memory_limit", "3GB");
        return new DuckDBDriver().connect("jdbc:duckdb:" + file, settings);
    }

    private static List<String> column(Connection connection, String query) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }
}
