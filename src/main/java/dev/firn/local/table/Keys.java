package dev.firn.local.table;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Cloning;
import dev.firn.local.session.Context;
import dev.firn.local.session.DdlText;
import dev.firn.local.session.Errors;
import dev.firn.local.store.Entry;
import dev.firn.local.store.StoredTable;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Constraints, as they are declared. Keys are never enforced; for CHECK see {@link Checks}. */
final class Keys {
    private Keys() {}

    /** The table with one more key. https://docs.snowflake.com/en/sql-reference/sql/create-table-constraint */
    static StoredTable add(Context context, Name own, StoredTable table, Definition.Key key) {
        if (key.isCheck()) {
            Checks.requireValid(context, table, key);
        } else {
            key.columns().forEach(name -> Storage.require(table, name));
        }
        if (key.kind().equals("PRIMARY") && primary(table).isPresent()) {
            throw EngineException.compilation(2011, "42601", "primary key already exists for the table");
        }
        if (key.name() != null && table.keys().stream().anyMatch(other -> Objects.equals(other.name(), key.name()))) {
            throw Errors.exists(Name.of(key.name()));
        }
        Name references = key.references();
        return table.withKeys(Stream.concat(
                        table.keys().stream(),
                        Stream.of(references == null ? key : referring(context, own, table, key, references)))
                .toList());
    }

    private static Definition.Key referring(
            Context context, Name own, StoredTable table, Definition.Key key, Name references) {
        Name beside = new Name(Stream.concat(
                        own.parts().stream().limit(Math.max(0, 3 - references.size())), references.parts().stream())
                .toList());
        Entry other = beside.equals(own)
                ? null
                : context.access()
                        .require(
                                context.find(ObjectKind.TABLE, beside)
                                        .orElseGet(() -> context.lookUp(ObjectKind.TABLE, references)),
                                "REFERENCES");
        StoredTable parent = other == null
                ? table
                : other.find(StoredTable.class).orElseThrow(() -> Errors.wrongKind(other.kind(), ObjectKind.TABLE));
        List<String> referenced = key.referenced().isEmpty()
                ? primary(parent).map(Definition.Key::columns).orElse(List.of())
                : key.referenced();
        referenced.forEach(name -> Storage.require(parent, name));
        if (referenced.size() != key.columns().size()
                || parent.keys().stream()
                        .noneMatch(its -> its.kind().matches("PRIMARY|UNIQUE")
                                && its.columns().equals(referenced))) {
            throw Errors.refused("Table '" + references
                    + "' does not have a primary key or a unique key that matches the foreign key " + key.columns()
                    + ".");
        }
        return key.referring(other == null ? own : other.name(), referenced);
    }

    private static Optional<Definition.Key> primary(StoredTable table) {
        return table.keys().stream().filter(key -> key.kind().equals("PRIMARY")).findFirst();
    }

    static StoredTable drop(StoredTable table, Alter.DropKey drop) {
        List<Definition.Key> keys = new ArrayList<>(table.keys());
        if (!keys.removeIf(drop::means)) {
            throw missing(Objects.requireNonNullElse(drop.name(), drop.kind()), table);
        }
        return table.withKeys(keys);
    }

    static StoredTable rename(StoredTable table, Alter.RenameKey rename) {
        if (table.keys().stream().noneMatch(key -> rename.from().equals(key.name()))) {
            throw missing(rename.from(), table);
        }
        return table.withKeys(table.keys().stream()
                .map(key -> rename.from().equals(key.name()) ? key.named(rename.to()) : key)
                .toList());
    }

    private static EngineException missing(String name, StoredTable table) {
        return EngineException.compilation(
                2003,
                "02000",
                "constraint '" + name + "' does not exist. The table has "
                        + table.keys().stream().map(Keys::sql).toList() + ".");
    }

    static Definition.Key inClone(Context context, Definition.Key key, Cloning cloning) {
        return Optional.ofNullable(key.references())
                .flatMap(name -> context.stored(ObjectKind.TABLE, name))
                .map(parent -> key.referring(cloning.nameOf(parent), key.referenced()))
                .orElse(key);
    }

    static String sql(Definition.Key key) {
        Name references = key.references();
        return (key.name() == null ? "" : "constraint " + Quoting.identifier(key.name()) + " ")
                + key.kind().toLowerCase(Locale.ROOT)
                + (key.kind().matches("UNIQUE|CHECK") ? " " : " key ")
                + (key.isCheck() ? "(" + key.condition() + ")" : DdlText.names(key.columns()))
                + (references == null ? "" : " references " + references.sql() + DdlText.names(key.referenced()))
                + (key.rely() ? " rely" : "");
    }
}
