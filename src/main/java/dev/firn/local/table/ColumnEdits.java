package dev.firn.local.table;

import dev.firn.local.api.EngineException;
import dev.firn.local.query.Translator;
import dev.firn.local.query.Typed;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Value;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Stored;
import dev.firn.local.store.StoredTable;
import dev.firn.sql.DataType;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Columns;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Fragment;
import java.util.ArrayList;
import java.util.List;

/** The changes that ALTER TABLE and CREATE OR ALTER TABLE can make to columns and keys. */
public final class ColumnEdits {
    private final Context context;
    private final Entry entry;
    private StoredTable table;

    public ColumnEdits(Context context, Entry entry) {
        this.context = context;
        this.entry = entry;
        this.table = entry.get(StoredTable.class);
    }

    public StoredTable apply(Alter.Change change) {
        if (change instanceof Alter.AddColumns add) {
            if (add.ifNotExists()
                    && (!add.keys().isEmpty()
                            || add.columns().stream().anyMatch(column -> column.defaultValue() != null))) {
                throw Errors.refused(
                        "ADD COLUMN IF NOT EXISTS cannot have a DEFAULT, AUTOINCREMENT, IDENTITY, UNIQUE, PRIMARY KEY or FOREIGN KEY.");
            }
            add.columns().stream()
                    .filter(column ->
                            !add.ifNotExists() || table.column(column.name()).isEmpty())
                    .forEach(this::add);
            add.keys().forEach(this::addKey);
        } else if (change instanceof Alter.DropColumns drop) {
            drop.names().stream()
                    .filter(name -> !drop.ifExists() || table.column(name).isPresent())
                    .forEach(this::drop);
        } else if (change instanceof Alter.RenameColumn rename) {
            Definition.Column column = Storage.require(table, rename.from());
            requireUnclustered(rename.from(), "renamed");
            replace(column, Columns.renamed(column, rename.to()));
        } else if (change instanceof Alter.AlterColumns alter) {
            alter.changes().forEach(this::change);
        } else if (change instanceof Alter.AddKey add) {
            addKey(add.key());
        } else if (change instanceof Alter.DropKey drop) {
            if (table.keys().stream().anyMatch(key -> key.isCheck() && drop.means(key))) {
                Checks.requireNoPipe(context, entry);
            }
            table = Keys.drop(table, drop);
        } else if (change instanceof Alter.RenameKey rename) {
            table = Keys.rename(table, rename);
        } else {
            throw EngineException.unsupported("this form of ALTER TABLE");
        }
        return table;
    }

    /** Brings the table to a new column list. Columns keep their order, and new ones go last. */
    StoredTable become(List<Definition.Column> wanted, List<Definition.Key> keys) {
        if (table.keys().stream().anyMatch(Definition.Key::isCheck)) {
            throw EngineException.unsupported("CREATE OR ALTER of a table that has a CHECK constraint");
        }
        List<Definition.Column> before = table.columns();
        checkOrder(before, wanted);
        wanted.forEach(column -> table.column(column.name())
                .ifPresentOrElse(old -> replace(old, Defaults.settled(context, column)), () -> add(column)));
        before.stream()
                .map(Definition.Column::name)
                .filter(name ->
                        wanted.stream().noneMatch(column -> column.name().equals(name)))
                .forEach(this::drop);
        table = table.withKeys(List.of());
        keys.forEach(this::addKey);
        return table;
    }

    public static void checkOrder(List<Definition.Column> before, List<Definition.Column> after) {
        List<String> kept = before.stream()
                .map(Definition.Column::name)
                .filter(name -> after.stream().anyMatch(column -> column.name().equals(name)))
                .toList();
        if (Columns.misplaced(before, after).isPresent()) {
            throw Errors.refused(
                    "CREATE OR ALTER cannot reorder columns, or add or rename one anywhere but at the end. The columns that stay are "
                            + kept + ".");
        }
    }

    private void add(Definition.Column written) {
        Definition.Column column = Defaults.settled(context, written);
        if (table.column(column.name()).isPresent()) {
            throw EngineException.compilation(1430, "42601", "column '" + column.name() + "' already exists");
        }
        Fragment value = column.defaultValue();
        boolean counts = Columns.counts(column);
        if ((counts || (column.notNull() && value == null)) && !new RowWriter(context, entry).isEmpty()) {
            throw counts
                    ? Errors.refused(
                            "Cannot add column '" + column.name() + "' with non-constant default to non-empty table '"
                                    + entry.name().last() + "'.")
                    : Errors.refused("Non-nullable column '" + column.name() + "' cannot be added to non-empty table '"
                            + entry.name().last() + "' unless it has a non-null default value.");
        }
        if (counts) {
            table = Storage.addColumn(context, table, column, "NULL");
            if (column.isIdentity()) {
                Counters.createIdentity(context, table.id(), column);
            }
            return;
        }
        if (value != null && !Columns.canBeAdded(column)) {
            throw EngineException.compilation(
                    2263, "22000", "Invalid column default expression [" + value.text() + "]");
        }
        if (Columns.hasMistypedDefault(column)) {
            throw EngineException.compilation(
                    2023,
                    "22000",
                    "Expression type does not match column data type, expecting " + column.type()
                            + " but got VARCHAR for column " + column.name());
        }
        Translator translator = new Translator(context);
        Value filling =
                translator.evaluate(translator.casts().assign(RowWriter.defaultOf(translator, table, column), column));
        table = Storage.addColumn(context, table, column, Typed.of(filling).sql());
    }

    private void requireUnclustered(String column, String change) {
        if (Clustering.reads(entry, column)) {
            throw Errors.refused("The column " + column + " belongs to the clustering key, and cannot be " + change
                    + ". Drop or change the key first.");
        }
    }

    private void drop(String name) {
        requireUnclustered(name, "dropped");
        if (table.keys().stream().anyMatch(key -> Columns.isHeldBy(key, name, table.columns()))) {
            throw Errors.refused(
                    "The column " + name + " is in a CHECK constraint with another. Drop the constraint first.");
        }
        if (table.columns().size() == 1) {
            throw Errors.refused("cannot drop the only column of a table");
        }
        table = Storage.dropColumn(context, table, name);
    }

    private void change(Alter.ColumnChange change) {
        Definition.Column column = Storage.require(table, change.name());

        if (change.dropDefault()
                && column.defaultValue() != null
                && entry.find(AddedColumns.class)
                        .filter(added -> added.names().contains(column.name()))
                        .isPresent()) {
            throw Errors.refused("The default of " + column.name()
                    + " cannot be dropped, since the column was added with it by ALTER TABLE.");
        }
        Definition.Column changed = Columns.changed(column, change);
        replace(column, change.newDefault() == null ? changed : Defaults.settled(context, changed));
    }

    // https://docs.snowflake.com/en/sql-reference/sql/alter-table-column
    private void replace(Definition.Column before, Definition.Column after) {
        DataType from = before.type();
        DataType to = after.type();
        if (!Columns.canRetype(from, to)) {
            throw EngineException.compilation(
                    2108,
                    "22000",
                    "cannot change column " + before.name() + " from type " + from.sql() + " to " + to.sql());
        }
        if (to.semiStructured() && after.notNull() && !before.notNull() && !new RowWriter(context, entry).isEmpty()) {
            throw Errors.refused("The semi-structured column " + before.name()
                    + " can be set to NOT NULL only while the table is empty.");
        }
        if (!Columns.canTakeDefault(before, after)) {
            throw Errors.refused("The default of the existing column " + before.name()
                    + " can be dropped, but not set or changed, except from one sequence to another.");
        }
        table = Storage.replaceColumn(context, table, before, after);
    }

    private void addKey(Definition.Key key) {
        if (key.isCheck() && entry.kind() != ObjectKind.TABLE) {
            throw Errors.refused("Only a table can have a CHECK constraint.");
        } else if (key.isCheck()) {
            Checks.requireNoPipe(context, entry);
        }
        table = Keys.add(context, entry.name(), table, key);
    }

    /** The columns that ALTER TABLE added with a default. */
    @Stored("added_columns(names)")
    record AddedColumns(List<String> names) {}

    static Entry notingAdded(Entry entry, Alter.Change change) {
        List<String> names = new ArrayList<>(
                entry.find(AddedColumns.class).map(AddedColumns::names).orElse(List.of()));
        if (change instanceof Alter.AddColumns add) {
            add.columns().stream()
                    .filter(column -> column.defaultValue() != null)
                    .forEach(column -> names.add(column.name()));
        } else if (change instanceof Alter.RenameColumn rename) {
            names.replaceAll(name -> name.equals(rename.from()) ? rename.to() : name);
        }
        return names.isEmpty() ? entry : entry.with(new AddedColumns(names));
    }
}
