package dev.firn.review.drift;

import static java.util.Map.entry;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Task;
import dev.firn.warehouse.Tasks;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How each object of a database is defined, aspect by aspect. Whether it is started, paused or suspended is no aspect.
 * The live database and the engine's are read by the same statements.
 */
final class Inventory {
    static final String COLUMN = "column ";
    static final String OPTION = "option ";

    /** Goes before an option that has the value which it would have anyway. */
    static final String DEFAULT = "default ";

    /** The columns of SHOW that say how an object is defined. */
    private static final Map<ObjectKind, String> SHOWN = Map.ofEntries(
            entry(ObjectKind.TABLE, "kind cluster_by comment"),
            entry(ObjectKind.VIEW, "text is_secure comment"),
            entry(ObjectKind.DYNAMIC_TABLE, "text target_lag warehouse cluster_by immutable_where comment"),
            entry(ObjectKind.STREAM, "mode comment"),
            entry(ObjectKind.TASK, "definition condition schedule warehouse error_integration comment"),
            entry(ObjectKind.ALERT, "condition action schedule warehouse comment"),
            entry(ObjectKind.STAGE, "url storage_integration comment"),
            entry(ObjectKind.PIPE, "definition comment"),
            entry(ObjectKind.FILE_FORMAT, "type comment"),
            entry(ObjectKind.SEQUENCE, "interval comment"));

    private static final List<String> PARAMETERS = List.of(
            "STATEMENT_TIMEOUT_IN_SECONDS",
            "STATEMENT_QUEUED_TIMEOUT_IN_SECONDS",
            "SUSPEND_TASK_AFTER_NUM_FAILURES",
            "TASK_AUTO_RETRY_ATTEMPTS",
            "USER_TASK_TIMEOUT_MS",
            "TIMEZONE");

    /** What Snowflake gives a VARCHAR of no stated length has changed over time, and is at least this. */
    private static final long UNLIMITED_TEXT = 16_777_216;

    private final Warehouse warehouse;
    private final String database;
    private final SortedMap<ObjectKey, Map<String, String>> objects = new TreeMap<>();

    private final Map<ObjectKey, Instant> created = new HashMap<>();

    /** Reads the objects in the wanted schemas, and those of these warehouses that exist. */
    Inventory(Warehouse warehouse, Predicate<ObjectKey> wanted, Collection<Name> warehouses) {
        this.warehouse = warehouse;
        this.database = warehouse.database().sql();
        for (Row row : warehouse.query("show schemas in database " + database)) {
            add(ObjectKey.of(ObjectKind.SCHEMA, Name.of(row.text("name"))), row, "retention_time");
        }
        SHOWN.forEach((kind, columns) -> warehouse
                .query("show " + kind.plural() + " in database " + database)
                .forEach(row -> addShown(kind, row, columns)));
        addRoutines(ObjectKind.FUNCTION);
        addRoutines(ObjectKind.PROCEDURE);
        addColumns();
        for (Task task : Tasks.list(warehouse, List.of())) {
            Map<String, String> aspects = aspects(ObjectKey.of(ObjectKind.TASK, task.name()));
            aspects.put("after", task.parents().stream().map(Name::display).collect(Collectors.joining(", ")));
            aspects.put("finalize", task.finalizes().map(Name::display).orElse(""));
        }
        objects.keySet().removeIf(wanted.negate());
        warehouses.forEach(this::addWarehouse);
        objects.forEach(this::addDetails);
    }

    SortedMap<ObjectKey, Map<String, String>> objects() {
        return objects;
    }

    boolean isYoungerThan(ObjectKey object, Instant time) {
        return created.getOrDefault(object, time).isAfter(time);
    }

    /** Owners are left out. */
    Set<Privilege> grants(ObjectKey object) {
        Stream<Privilege> present = warehouse.query("show grants on " + object).stream()
                .map(row -> privilege(row, object.toString(), "granted_to"));
        Stream<Privilege> future = object.kind() != ObjectKind.SCHEMA
                ? Stream.empty()
                : warehouse.query("show future grants in " + object).stream()
                        .map(row -> privilege(
                                row, "future %ss in %s".formatted(words(row.text("grant_on")), object), "grant_to"));
        return Stream.concat(present, future)
                .filter(grant -> !grant.what().startsWith("ownership on"))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** A privilege on something, such as {@code select on table a.b}, and who holds it, such as {@code role c}. */
    record Privilege(String what, String holder) implements Comparable<Privilege> {
        @Override
        public int compareTo(Privilege other) {
            return (holder + what).compareTo(other.holder + other.what);
        }
    }

    private static Privilege privilege(Row row, String on, String granteeKind) {
        return new Privilege(
                words(row.text("privilege")) + " on " + on,
                words(row.text(granteeKind)) + " "
                        + Name.of(row.text("grantee_name")).display());
    }

    private static String words(String shown) {
        return shown.toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private void addShown(ObjectKind kind, Row row, String columns) {
        if (kind == ObjectKind.TABLE
                && (shown(row, "is_dynamic").equals("Y") || row.text("kind").equals("TEMPORARY"))) {
            return;
        }
        Name schema = Name.of(row.text("schema_name"));
        Map<String, String> aspects = add(ObjectKey.of(kind, schema.child(row.text("name"))), row, columns);
        if (kind == ObjectKind.STREAM) {
            aspects.put("source", shown(row, "table_name").replaceFirst("^[^.]*\\.(?=.*\\.)", ""));
        } else if (kind == ObjectKind.TABLE) {
            String inherited = aspects(ObjectKey.of(ObjectKind.SCHEMA, schema)).getOrDefault("retention_time", "");
            if (row.text("kind").equals("TRANSIENT") && !inherited.equals("0")) {
                inherited = "1";
            }
            aspects.put(
                    "retention_time",
                    shown(row, "retention_time").equals(inherited) ? "" : shown(row, "retention_time"));
        }
    }

    private void addRoutines(ObjectKind kind) {
        String word = kind.words().toLowerCase(Locale.ROOT);
        for (Row row : warehouse.query("select * from information_schema." + word + "s")) {
            String types = row.text("argument_signature")
                    .replaceAll("(?<=\\w)\\([0-9, ]*\\)", "")
                    .replaceAll("(?<=\\(|, )(\"[^\"]*\"|\\S+) ", "")
                    .toLowerCase(Locale.ROOT);
            add(new ObjectKey(kind, Name.of(row.text(word + "_schema"), row.text(word + "_name")), types), row, "")
                    .put("definition", shown(row, word + "_definition"));
        }
    }

    private void addColumns() {
        for (Row row : warehouse.query("""
                select table_schema, table_name, column_name, data_type, character_maximum_length, numeric_precision,
                    numeric_scale, is_nullable, column_default
                from information_schema.columns order by table_schema, table_name, ordinal_position\
                """)) {
            Map<String, String> table = objects.get(
                    ObjectKey.of(ObjectKind.TABLE, Name.of(row.text("table_schema"), row.text("table_name"))));
            if (table != null) {
                table.put(COLUMN + Name.of(row.text("column_name")).display(), column(row));
            }
        }
    }

    /** Snowflake rewrites a default that is an expression, and cannot change any, so only having one counts. */
    private static String column(Row row) {
        String type = row.text("data_type").toLowerCase(Locale.ROOT);
        if (type.equals("text")) {
            long length = row.number("character_maximum_length");
            type = length >= UNLIMITED_TEXT ? "varchar" : "varchar(" + length + ")";
        } else if (type.equals("number")) {
            type += "(%s, %s)".formatted(row.text("numeric_precision"), row.text("numeric_scale"));
        }
        return type
                + (row.text("is_nullable").equals("NO") ? " not null" : "")
                + (row.value("column_default").isPresent() ? " with a default" : "");
    }

    private void addWarehouse(Name name) {
        warehouse.query("show warehouses like " + Quoting.literal(name.last())).stream()
                .filter(row -> row.text("name").equals(name.last()))
                .forEach(row -> add(
                        ObjectKey.of(ObjectKind.WAREHOUSE, name),
                        row,
                        "size generation auto_suspend auto_resume min_cluster_count max_cluster_count"));
    }

    /** What takes a statement for each object. A role that may only see the object learns less. */
    private void addDetails(ObjectKey object, Map<String, String> aspects) {
        try {
            if (object.kind() == ObjectKind.FILE_FORMAT) {
                warehouse.query("describe " + object).forEach(row -> addOption(aspects, row));
            } else if (object.kind() == ObjectKind.TASK || object.kind() == ObjectKind.WAREHOUSE) {
                warehouse.query("show parameters in " + object).stream()
                        .filter(row -> PARAMETERS.contains(row.text("key")))
                        .forEach(row -> aspects.put(row.text("key").toLowerCase(Locale.ROOT), shown(row, "value")));
            }
        } catch (WarehouseException e) {
            if (!e.isDenied()) {
                throw e;
            }
        }
    }

    /** Snowflake lists every option, and the engine only those that were set. */
    private static void addOption(Map<String, String> aspects, Row row) {
        String name = row.text("property").toLowerCase(Locale.ROOT);
        String value = shown(row, "property_value");
        boolean isDefault =
                row.has("property_default") && shown(row, "property_default").equals(value);
        if (!name.equals("type")) {
            aspects.put((isDefault ? DEFAULT : "") + OPTION + name, value);
        }
    }

    private Map<String, String> add(ObjectKey object, Row row, String columns) {
        Map<String, String> aspects = aspects(object);
        row.optionalInstant(row.has("created") ? "created" : "created_on").ifPresent(time -> created.put(object, time));
        Stream.of(columns.split(" ", -1)).filter(row::has).forEach(column -> aspects.put(column, shown(row, column)));
        return aspects;
    }

    private Map<String, String> aspects(ObjectKey object) {
        return objects.computeIfAbsent(object, key -> new LinkedHashMap<>());
    }

    private static String shown(Row row, String column) {
        return (row.has(column) ? row.optionalText(column) : Optional.<String>empty())
                .filter(text -> !text.equals("null"))
                .orElse("");
    }
}
