package dev.firn.warehouse;

import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import dev.firn.sql.effect.Outline;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** The dynamic tables of the session's database. */
public final class DynamicTables {
    private DynamicTables() {}

    /**
     * A dynamic table as SHOW DYNAMIC TABLES has it.
     *
     * @param name {@code schema.table}
     * @param targetLag such as {@code 10 minutes} or {@code DOWNSTREAM}
     * @param definition its CREATE statement
     * @param dataTimestamp the moment that its rows reflect; empty before the first refresh
     */
    public record DynamicTable(
            Name name,
            String targetLag,
            String refreshMode,
            boolean suspended,
            String definition,
            Optional<Instant> dataTimestamp) {
        public boolean isCustomIncremental() {
            return refreshMode.equalsIgnoreCase("CUSTOM_INCREMENTAL");
        }
    }

    /**
     * One refresh.
     *
     * @param state SCHEDULED, EXECUTING, SUCCEEDED, FAILED, CANCELLED, UPSTREAM_FAILED or SKIPPED
     */
    public record Refresh(String state, Optional<String> message) {
        public boolean failed() {
            return state.endsWith("FAILED");
        }
    }

    /**
     * The dynamic tables that the role can see, in name order.
     *
     * @param schemas empty for the whole database
     * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/show-dynamic-tables">SHOW DYNAMIC TABLES</a>
     */
    public static List<DynamicTable> list(Warehouse warehouse, List<String> schemas) {
        return Show.objects(warehouse, "dynamic tables", schemas).stream()
                .map(row -> new DynamicTable(
                        row.objectName(),
                        row.shown("target_lag").orElse(""),
                        row.shown("refresh_mode").orElse(""),
                        row.shown("scheduling_state").orElse("").equalsIgnoreCase("SUSPENDED"),
                        row.shown("text").orElse(""),
                        row.optionalInstant("data_timestamp")))
                .toList();
    }

    /**
     * Those of these tables that are never to be suspended for long. A custom incremental one loses its place once its
     * source's retention has passed, and is suspended along with any that it reads. An idle one wakes no warehouse.
     *
     * @see <a href="https://docs.snowflake.com/en/user-guide/dynamic-tables/manage">Suspending dynamic tables</a>
     */
    public static Set<Name> keptRunning(List<DynamicTable> tables) {
        Set<Name> names = new TreeSet<>();
        Deque<DynamicTable> reached = new ArrayDeque<>(
                tables.stream().filter(DynamicTable::isCustomIncremental).toList());
        while (!reached.isEmpty()) {
            DynamicTable reader = reached.remove();
            if (names.add(reader.name())) {
                for (Name read : new Outline(reader.definition()).names()) {
                    tables.stream()
                            .filter(table ->
                                    table.name().tail(read.tail(2).size()).equals(read.tail(2)))
                            .forEach(reached::add);
                }
            }
        }
        return names;
    }

    /** Those of these tables that a person suspended, directly or by suspending one upstream. */
    public static Set<Name> suspendedOnPurpose(Warehouse warehouse, List<DynamicTable> tables) {
        Set<Name> names = new TreeSet<>();
        tables.stream().filter(DynamicTable::suspended).forEach(table -> names.add(table.name()));
        if (!names.isEmpty()) {
            names.removeAll(suspendedByErrors(warehouse));
        }
        return names;
    }

    /**
     * Those that failures suspended, their own or an upstream table's. SHOW does not give the reason.
     *
     * @see <a href="https://docs.snowflake.com/en/sql-reference/functions/dynamic_tables">DYNAMIC_TABLES</a>
     */
    private static Set<Name> suspendedByErrors(Warehouse warehouse) {
        Set<Name> names = new TreeSet<>();
        for (Row row : warehouse.query("""
                select name, schema_name, scheduling_state
                from table(information_schema.dynamic_tables(result_limit => 10000))
                where database_name = ?\
                """, warehouse.database().last())) {
            if (row.shown("scheduling_state").orElse("").contains("SUSPENDED_DUE_TO_ERRORS")) {
                names.add(row.objectName());
            }
        }
        return names;
    }

    /** One table's refreshes of the last six days, newest first. Snowflake keeps seven. */
    public static List<Refresh> history(Warehouse warehouse, Name table) {
        Name qualified = warehouse.database().child(table.parent().last()).child(table.last());
        return warehouse.query("""
                        select state, state_message
                        from table(information_schema.dynamic_table_refresh_history(
                            name => %s,
                            data_timestamp_start => dateadd(day, -6, current_timestamp()),
                            result_limit => 10000))
                        order by data_timestamp desc\
                        """.formatted(Quoting.literal(qualified.sql()))).stream()
                .map(row -> new Refresh(row.text("state"), row.optionalText("state_message")))
                .toList();
    }
}
