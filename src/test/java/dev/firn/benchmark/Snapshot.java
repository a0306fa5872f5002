package dev.firn.benchmark;

import dev.firn.sql.Name;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What a warehouse holds, without what goes by the clock or by chance, as lines that can be compared. */
final class Snapshot {
    /** How deploys went, and counters that a repeated command raises again. */
    private static final Pattern RECORDS_OF_ATTEMPTS =
            Pattern.compile("OPS\\.(DEPLOYS|DEPLOY_LOCK|flyway_schema_history|SILVER_STATE|BUILDS|ERASURES)");

    private static final Set<String> TIMES_FROM_FILES = Set.of("ORDERED_AT", "UPDATED_AT");
    private static final Pattern STAMP = Pattern.compile("[0-9]{8}T[0-9]{9}_");

    private Snapshot() {}

    static List<String> of(Warehouse warehouse) {
        List<String> lines = new ArrayList<>();
        columns(warehouse).forEach((table, columns) -> {
            String query = "select %s from %s".formatted(String.join(", ", columns), table.sql());
            add(lines, table.toString(), warehouse.query(query));
        });
        for (Row stream : warehouse.query("show streams in database")) {
            Name name = Name.of(stream.text("schema_name"), stream.text("name"));
            add(lines, name.toString(), warehouse.query("select count(*) from " + name.sql()));
        }
        warehouse
                .query("show tasks in database")
                .forEach(task -> lines.add("task " + task.text("name") + " " + task.text("state")));
        warehouse.query("list @bronze.landing").forEach(file -> lines.add("staged " + withoutStamp(file.text("name"))));
        add(lines, "applied", warehouse.query("select \"script\", \"success\" from ops.\"flyway_schema_history\""));
        add(lines, "deploy", warehouse.query("select token, unfinished_since from ops.deploy_lock"));
        add(lines, "erased", warehouse.queryIfExists("select person_column from ops.erasures"));
        Collections.sort(lines);
        return lines;
    }

    private static Map<Name, List<String>> columns(Warehouse warehouse) {
        Map<Name, List<String>> columns = new TreeMap<>();
        for (Row column : warehouse.query("""
                select tables.table_schema, tables.table_name, columns.column_name, columns.data_type
                from information_schema.tables as tables
                inner join information_schema.columns as columns
                    on tables.table_schema = columns.table_schema and tables.table_name = columns.table_name
                where tables.table_type <> 'VIEW'
                order by columns.ordinal_position""")) {
            Name table = Name.of(column.text("table_schema"), column.text("table_name"));
            String name = column.text("column_name");
            if (!RECORDS_OF_ATTEMPTS.matcher(String.join(".", table.parts())).matches()
                    && (!column.text("data_type").startsWith("TIMESTAMP") || TIMES_FROM_FILES.contains(name))) {
                columns.computeIfAbsent(table, unused -> new ArrayList<>())
                        .add(Name.of(name).sql());
            }
        }
        return columns;
    }

    private static void add(List<String> lines, String label, List<Row> rows) {
        rows.forEach(row -> lines.add(label + " " + withoutStamp(row.values().toString())));
    }

    private static String withoutStamp(String text) {
        return STAMP.matcher(text).replaceAll("");
    }

    /** Each line that is lost, with a minus, or is new or doubled, with a plus. */
    static List<String> differences(List<String> expected, List<String> actual) {
        Map<String, Integer> surplus = new TreeMap<>();
        expected.forEach(line -> surplus.merge(line, -1, Integer::sum));
        actual.forEach(line -> surplus.merge(line, 1, Integer::sum));
        return surplus.entrySet().stream()
                .filter(line -> line.getValue() != 0)
                .map(line -> (line.getValue() < 0 ? "- " : "+ ") + line.getKey())
                .toList();
    }
}
