package dev.firn.local.table;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.session.Cloning;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Errors;
import dev.firn.local.session.PastPoint;
import dev.firn.local.store.Duck;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Offsets;
import dev.firn.local.store.StoredTable;
import dev.firn.sql.DataType;
import dev.firn.sql.Quoting;
import dev.firn.sql.effect.Columns;
import dev.firn.sql.tree.Definition;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Creates and reshapes the DuckDB tables behind tables and dynamic tables. */
public final class Storage {
    private static final Set<String> TAKEN = Set.of("rowid", "$version", "$inserted", "$row", "$retired");

    private Storage() {}

    /** Gives a new entry an empty table. */
    public static Entry create(
            Context context, Entry entry, List<Definition.Column> columns, List<Definition.Key> keys) {
        checkUnset(columns);
        StoredTable table =
                new StoredTable(entry.id(), columns, keys, 0, 0, false, new StoredTable.Versions(0, 0, 0, 0));

        String declared = columns.stream()
                .map(column -> Duck.identifier(column.name()) + " " + Duck.type(column.type())
                        + (column.notNull() ? " not null" : ""))
                .collect(Collectors.joining(", "));
        context.transaction()
                .execute("create table " + table.table() + " (" + declared + ", " + StoredTable.VERSION + " BIGINT, "
                        + StoredTable.INSERTED + " BOOLEAN, " + StoredTable.ROW + " UUID)");
        identity(columns).ifPresent(column -> Counters.createIdentity(context, entry.id(), column));
        return entry.with(table).with(TableHistory.from(entry.created(), 0));
    }

    static Optional<Definition.Column> identity(List<Definition.Column> columns) {
        return columns.stream().filter(Definition.Column::isIdentity).findFirst();
    }

    /** Gives a new entry the columns of a table, and its rows as they are or as they were. */
    public static Entry copy(Context context, Entry source, Entry copy, Cloning cloning) {
        StoredTable from = source.get(StoredTable.class);
        List<Definition.Column> columns = from.columns().stream()
                .map(column -> Defaults.inClone(context, column, cloning))
                .toList();
        List<Definition.Key> keys = from.keys().stream()
                .map(key -> Keys.inClone(context, key, cloning))
                .toList();
        Entry entry = create(context, copy, columns, keys).without(ChangeLog.Tracked.class);
        StoredTable to = entry.get(StoredTable.class);
        identity(columns)
                .ifPresent(
                        column -> Counters.copy(context, Counters.ofIdentity(from.id()), Counters.ofIdentity(to.id())));
        PastPoint point = cloning.point();
        StoredTable.Versions versions = from.versions();
        if (point != null) {
            long version = context.transaction().writeVersion();
            context.transaction()
                    .execute("insert into " + to.table() + " select *, " + version + ", true, uuid() from ("
                            + new ChangeLog(from, 0, TableHistory.version(context, source, point)).rows() + ")");
            versions = new StoredTable.Versions(version, version, 0, 0);
        } else {
            context.transaction().execute("insert into " + to.table() + " by name from " + from.table());
        }
        if (from.logged() || versions.retired() > 0) {
            // A dynamic table in the same clone may not have read these changes yet.
            ChangeLog.createLog(context, to);
            context.transaction()
                    .execute("insert into " + to.log() + " by name from " + from.log() + " where " + StoredTable.RETIRED
                            + " > "
                            + (point != null
                                    ? Long.MAX_VALUE
                                    : Offsets.oldest(context.catalog(), from.id())
                                            .orElse(Long.MAX_VALUE)));
        }
        return entry.with(new StoredTable(to.id(), columns, keys, from.shape(), 0, from.logged(), versions));
    }

    public static void drop(Context context, Entry entry) {
        StoredTable table = entry.get(StoredTable.class);
        context.transaction()
                .execute("drop table " + table.table() + "; drop table if exists " + table.totals()
                        + "; drop table if exists " + table.log() + "; drop sequence if exists "
                        + Counters.ofIdentity(table.id()));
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
        checkUnset(columns);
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
    public static StoredTable replaceColumn(
            Context context, StoredTable table, Definition.Column before, Definition.Column after) {
        List<Definition.Column> columns = table.columns().stream()
                .map(column -> column.equals(before) ? after : column)
                .toList();
        checkUnset(columns);
        boolean renamed = !before.name().equals(after.name());
        if (renamed) {
            alterBoth(
                    context,
                    table,
                    "rename column " + Duck.identifier(before.name()) + " to " + Duck.identifier(after.name()));
        }
        if (!Duck.type(before.type()).equals(Duck.type(after.type()))) {
            // The log, and rows that DuckDB has not yet cleared away, may hold wider values than the table still does.
            String column = Duck.identifier(after.name());
            context.transaction()
                    .query(
                            "select count(cast(" + column + " as " + Duck.type(after.type()) + ")) from "
                                    + table.table(),
                            ResultSet::next);
            String change = " alter column " + column + " type ";
            context.transaction()
                    .execute("alter table " + table.table() + change + Duck.type(after.type()) + " using try_cast("
                            + column + " as " + Duck.type(after.type()) + "); alter table if exists " + table.log()
                            + change
                            + Duck.type(DataType.number(
                                    DataType.MAX_PRECISION, after.type().scale())));
        }
        if (before.notNull() != after.notNull()) {
            setNotNull(context, table, after.name(), after.notNull());
        }
        List<Definition.Key> keys = table.keys().stream()
                .map(key -> Columns.renamed(key, before.name(), after.name()))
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

    private static void checkUnset(List<Definition.Column> columns) {
        if (columns.stream().filter(Definition.Column::isIdentity).count() > 1) {
            throw EngineException.unsupported("a table with several identity columns");
        }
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
