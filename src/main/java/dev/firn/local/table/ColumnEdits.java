package dev.firn.local.table;

import dev.firn.local.api.EngineException;
import dev.firn.local.query.Translator;
import dev.firn.local.query.Typed;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Parsed;
import dev.firn.local.session.Value;
import dev.firn.local.store.Entry;
import dev.firn.local.store.StoredTable;
import dev.firn.sql.DataType;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Trees;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The changes that ALTER TABLE and CREATE OR ALTER TABLE can make to columns and keys. */
public final class ColumnEdits {
    private final Context context;
    private StoredTable table;

    public ColumnEdits(Context context, Entry entry) {
        this.context = context;
        this.table = entry.get(StoredTable.class);
    }

    public StoredTable apply(Alter.Change change) {
        if (change instanceof Alter.AddColumns add) {
            add.columns().stream()
                    .filter(column ->
                            !add.ifNotExists() || table.column(column.name()).isEmpty())
                    .forEach(this::add);
        } else if (change instanceof Alter.DropColumns drop) {
            drop.names().stream()
                    .filter(name -> !drop.ifExists() || table.column(name).isPresent())
                    .forEach(this::drop);
        } else if (change instanceof Alter.RenameColumn rename) {
            Definition.Column column = Storage.require(table, rename.from());
            replace(
                    column,
                    new Definition.Column(
                            rename.to(), column.type(), column.notNull(), column.defaultValue(), column.comment()));
        } else if (change instanceof Alter.AlterColumns alter) {
            alter.changes().forEach(this::change);
        } else if (change instanceof Alter.AddKey add) {
            addKey(add.key());
        } else {
            throw EngineException.unsupported("this form of ALTER TABLE");
        }
        return table;
    }

    /** Brings the table to a new column list. Columns keep their order, and new ones go last. */
    StoredTable become(List<Definition.Column> wanted, List<Definition.Key> keys) {
        List<Definition.Column> before = table.columns();
        checkOrder(before, wanted);
        wanted.forEach(
                column -> table.column(column.name()).ifPresentOrElse(old -> replace(old, column), () -> add(column)));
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
        List<String> names = after.stream().map(Definition.Column::name).toList();
        List<String> kept = before.stream()
                .map(Definition.Column::name)
                .filter(names::contains)
                .toList();
        if (!names.subList(0, kept.size()).equals(kept)) {
            throw Errors.refused(
                    "CREATE OR ALTER cannot reorder columns, or add or rename one anywhere but at the end. The columns that stay are "
                            + kept + ".");
        }
    }

    private void add(Definition.Column column) {
        if (table.column(column.name()).isPresent()) {
            throw EngineException.compilation(1430, "42601", "column '" + column.name() + "' already exists");
        }
        Fragment value = column.defaultValue();
        if (value != null
                && !Trees.find(Parsed.expression(value), Expression.Call.class).isEmpty()) {
            throw EngineException.compilation(
                    2263, "22000", "Invalid column default expression [" + value.text() + "]");
        }
        Translator translator = new Translator(context);
        Value filling = translator.evaluate(translator.casts().assign(RowWriter.defaultOf(translator, column), column));
        table = Storage.addColumn(context, table, column, Typed.of(filling).sql());
    }

    private void drop(String name) {
        if (table.columns().size() == 1) {
            throw Errors.refused("cannot drop the only column of a table");
        }
        table = Storage.dropColumn(context, table, name);
    }

    private void change(Alter.ColumnChange change) {
        Definition.Column column = Storage.require(table, change.name());
        replace(
                column,
                new Definition.Column(
                        column.name(),
                        Objects.requireNonNullElse(change.type(), column.type()),
                        Objects.requireNonNullElse(change.notNull(), column.notNull()),
                        change.dropDefault() ? null : column.defaultValue(),
                        change.comment() != null ? change.comment() : column.comment()));
    }

    // https://docs.snowflake.com/en/sql-reference/sql/alter-table-column
    private void replace(Definition.Column before, Definition.Column after) {
        DataType from = before.type();
        DataType to = after.type();
        if (from.kind() != to.kind()
                || from.scale() != to.scale()
                || (from.is(DataType.Kind.TEXT) && to.precision() < from.precision())) {
            throw EngineException.compilation(
                    2108, "22000", "cannot change column " + before.name() + " from type " + from + " to " + to);
        }
        Fragment value = after.defaultValue();
        if (value != null
                && (before.defaultValue() == null
                        || !before.defaultValue().text().equals(value.text()))) {
            throw Errors.refused(
                    "The default of the existing column " + before.name() + " can be dropped, but not set or changed.");
        }
        table = Storage.replaceColumn(context, table, before, after);
    }

    private void addKey(Definition.Key key) {
        key.columns().forEach(name -> Storage.require(table, name));
        if (key.kind().equals("PRIMARY")
                && table.keys().stream().anyMatch(other -> other.kind().equals("PRIMARY"))) {
            throw EngineException.compilation(2011, "42601", "primary key already exists for the table");
        }
        table = table.withKeys(
                Stream.concat(table.keys().stream(), Stream.of(key)).toList());
    }
}
