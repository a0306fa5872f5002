package dev.firn.local.table;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Errors;
import dev.firn.local.store.Duck;
import dev.firn.local.store.Entry;
import dev.firn.local.store.StoredTable;
import dev.firn.sql.DataType;
import dev.firn.sql.Quoting;
import dev.firn.sql.tree.Definition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Creates and reshapes the DuckDB tables behind tables and dynamic tables. */
public final class Storage {
    private static final Set<String> TAKEN = Set.of("rowid", "$version", "$inserted", "$row", "$retired");

    private Storage() {}

    /** Gives a new entry an empty table. Keys are recorded and, as on Snowflake, not enforced. */
    public static Entry create(
            Context context, Entry entry, List<Definition.Column> columns, List<Definition.Key> keys) {
        checkNames(columns);
        StoredTable table =
                new StoredTable(entry.id(), columns, keys, 0, 0, false, new StoredTable.Versions(0, 0, 0, 0));
        keys.forEach(key -> key.columns().forEach(name -> require(table, name)));
        String declared = columns.stream()
                .map(column -> Duck.identifier(column.name()) + " " + Duck.type(column.type())
                        + (column.notNull() ? " not null" : ""))
                .collect(Collectors.joining(", "));
        context.transaction()
                .execute("create table " + table.table() + " (" + declared + ", " + StoredTable.VERSION + " BIGINT, "
                        + StoredTable.INSERTED + " BOOLEAN, " + StoredTable.ROW + " UUID)");
        return entry.with(table);
    }

    public static void drop(Context context, Entry entry) {
        StoredTable table = entry.get(StoredTable.class);
        context.transaction().execute("drop table " + table.table() + "; drop table if exists " + table.log());
        ChangeLog.pruneAtCommit(context, entry);
    }

    /** The columns of a query's result, under a declared list that may be empty or give names only. */
    public static List<Definition.Column> columnsFor(DuckQuery rows, List<Definition.Column> declared) {
        if (!declared.isEmpty() && declared.size() != rows.columns().size()) {
            throw EngineException.compilation(
                    2026,
                    "42601",
                    "Invalid column definition list: " + declared.size() + " columns for a query that gives "
                            + rows.columns().size());
        }
        List<Definition.Column> columns = new ArrayList<>();
        for (int index = 0; index < rows.columns().size(); index++) {
            Result.Column given = rows.columns().get(index);
            Definition.Column column =
                    declared.isEmpty() ? Definition.Column.of(given.name(), DataType.NULL) : declared.get(index);
            DataType inferred = given.type().is(DataType.Kind.NULL) ? DataType.TEXT : given.type();
            columns.add(new Definition.Column(
                    column.name(),
                    column.type().is(DataType.Kind.NULL) ? inferred : column.type(),
                    column.notNull(),
                    column.defaultValue(),
                    column.comment()));
        }
        return columns;
    }

    public static Definition.Column require(StoredTable table, String name) {
        return table.column(name).orElseThrow(() -> Errors.invalidIdentifier(Quoting.identifier(name)));
    }

    /** {@code filling} is a constant for the rows already there. */
    public static StoredTable addColumn(Context context, StoredTable table, Definition.Column column, String filling) {
        List<Definition.Column> columns = new ArrayList<>(table.columns());
        columns.add(column);
        checkNames(columns);
        alterBoth(
                context,
                table,
                "add column " + Duck.identifier(column.name()) + " " + Duck.type(column.type()) + " default "
                        + filling);
        if (column.notNull()) {
            setNotNull(context, table, column.name(), true);
        }
        return table.withColumns(columns, true);
    }

    public static StoredTable dropColumn(Context context, StoredTable table, String name) {
        List<Definition.Column> columns = new ArrayList<>(table.columns());
        columns.remove(require(table, name));
        alterBoth(context, table, "drop column " + Duck.identifier(name));
        return table.withColumns(columns, true)
                .withKeys(table.keys().stream()
                        .filter(key -> !key.columns().contains(name))
                        .toList());
    }

    /** Changes one column's name, type, nullability, default or comment. */
    static StoredTable replaceColumn(
            Context context, StoredTable table, Definition.Column before, Definition.Column after) {
        List<Definition.Column> columns = table.columns().stream()
                .map(column -> column.equals(before) ? after : column)
                .toList();
        checkNames(columns);
        boolean renamed = !before.name().equals(after.name());
        if (renamed) {
            alterBoth(
                    context,
                    table,
                    "rename column " + Duck.identifier(before.name()) + " to " + Duck.identifier(after.name()));
        }
        if (!Duck.type(before.type()).equals(Duck.type(after.type()))) {
            alterBoth(
                    context,
                    table,
                    "alter column " + Duck.identifier(after.name()) + " type " + Duck.type(after.type()));
        }
        if (before.notNull() != after.notNull()) {
            setNotNull(context, table, after.name(), after.notNull());
        }
        List<Definition.Key> keys = table.keys().stream()
                .map(key -> new Definition.Key(
                        key.kind(),
                        key.columns().stream()
                                .map(name -> name.equals(before.name()) ? after.name() : name)
                                .toList(),
                        key.rely()))
                .toList();
        return table.withColumns(columns, renamed || !before.type().equals(after.type()))
                .withKeys(keys);
    }

    private static void setNotNull(Context context, StoredTable table, String name, boolean notNull) {
        context.transaction()
                .execute("alter table " + table.table() + " alter column " + Duck.identifier(name)
                        + (notNull ? " set" : " drop") + " not null");
    }

    private static void alterBoth(Context context, StoredTable table, String change) {
        context.transaction()
                .execute("alter table " + table.table() + " " + change + "; alter table if exists " + table.log() + " "
                        + change);
    }

    private static void checkNames(List<Definition.Column> columns) {
        Set<String> exact = new HashSet<>();
        Set<String> folded = new HashSet<>(TAKEN);
        for (Definition.Column column : columns) {
            if (!exact.add(column.name())) {
                throw EngineException.compilation(2025, "42S21", "duplicate column name '" + column.name() + "'");
            }
            if (!folded.add(column.name().toLowerCase(Locale.ROOT))) {
                throw EngineException.unsupported("the column name " + column.name()
                        + ", which differs only in case from another or from one of the engine's own");
            }
            if (column.type().is(DataType.Kind.NULL)) {
                throw Errors.refused("Column " + column.name() + " has no type.");
            }
        }
    }
}
