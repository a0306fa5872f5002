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
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.duckdb.DuckDBDriver;

/** Looks into a site's DuckDB file while no engine has it open. */
final class StateFile {
    /** Loaded beforehand on both sides, and compared in the file's columns only. */
    private static final String CUSTOMERS = "silver.customers";

    private static final List<String> TABLES = List.of(
            "silver.orders",
            "silver.order_versions",
            "silver.order_lines",
            "silver.order_changes",
            "silver.rejected_orders",
            CUSTOMERS,
            "gold.daily_revenue",
            "gold.daily_order_summary",
            "gold.sku_sales",
            "gold.orders_enriched",
            "gold.customer_totals",
            "gold.deleted_orders");

    /** The staged file's name and the clock times, which the baseline cannot know. */
    private static final Set<String> NOT_COMPARED = Set.of("source_file", "arrived_at", "changed_at");

    private StateFile() {}

    /**
     * Fails unless each table has the baseline's rows, as often. A column that the baseline lacks has to be null
     * throughout, so that the baseline cannot fall behind the pipeline unnoticed.
     */
    static void requireSameTables(Site site, Path baseline) throws SQLException {
        Map<String, String> theirs = new LinkedHashMap<>();
        Map<String, String> ours = new LinkedHashMap<>();
        try (Connection connection = open(baseline);
                Warehouse warehouse = Warehouse.connect(site.environment())) {
            for (String table : TABLES) {
                List<String> known = column(connection, "select column_name from (describe " + table + ")");
                List<String> columns = warehouse.query("describe table " + table).stream()
                        .map(row -> row.text("name").toLowerCase(Locale.ROOT))
                        .filter(name -> !NOT_COMPARED.contains(name))
                        .filter(name -> known.contains(name) || !table.equals(CUSTOMERS))
                        .toList();
                theirs.put(
                        table,
                        columns.stream()
                                .map(name -> known.contains(name) ? name : "null")
                                .collect(Collectors.joining(", ", "select ", " from baseline." + table)));
                warehouse.execute("select " + String.join(", ", columns) + " from " + table + " limit 0");
                String translation =
                        warehouse.queryOne("select system$duckdb_sql() as sql").text("sql");
                // The engine adds a limit of its own, which bounds the size of a result.
                ours.put(table, translation.replaceAll(" limit [0-9]+", ""));
            }
        }
        try (Connection connection = open(site);
                Statement statement = connection.createStatement()) {
            statement.execute("attach " + Baseline.literal(baseline) + " as baseline (read_only)");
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

    /** The engine's count of its commits. */
    static long version(Site site) throws SQLException {
        try (Connection connection = open(site)) {
            return Long.parseLong(
                    column(connection, "select version from firn.counters").get(0));
        }
    }

    /** The rows that were retired up to a version, and are still kept. */
    static long loggedChanges(Site site, long version) throws SQLException {
        try (Connection connection = open(site)) {
            List<String> logs = column(
                    connection, "select table_name from duckdb_tables() where table_name similar to 't[0-9]+_log'");
            if (logs.isEmpty()) {
                throw new IllegalStateException("the engine's change logs were not found");
            }
            long rows = 0;
            for (String log : logs) {
                rows += Long.parseLong(
                        column(connection, "select count(*) from " + log + " where \"$retired\" <= " + version)
                                .get(0));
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
