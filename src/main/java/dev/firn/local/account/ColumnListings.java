package dev.firn.local.account;

import dev.firn.local.api.Result;
import dev.firn.local.session.Listing;
import dev.firn.local.store.Entry;
import dev.firn.local.store.StoredTable;
import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Fragment;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** SHOW COLUMNS, and SHOW of keys. Drivers read their columns by position. */
final class ColumnListings {
    private ColumnListings() {}

    private record Placed(Entry table, Definition.Column column) {}

    /** One column of a key, counted from zero. */
    private record KeyPart(Entry table, Definition.Key key, int place) {}

    // https://docs.snowflake.com/en/sql-reference/sql/show-columns
    static Result columns(Stream<Entry> tables, Predicate<String> named) {
        return new Listing<Placed>()
                .text("table_name", each -> each.table().name().last())
                .text("schema_name", each -> each.table().schema())
                .text("column_name", each -> each.column().name())
                .text("data_type", each -> typeOf(each.column()))
                .text("null?", each -> each.column().notNull() ? "NOT_NULL" : "true")
                .text("default", each -> each.column().isIdentity() ? "" : defaultOf(each.column()))
                .text("kind", each -> "COLUMN")
                .text("expression", each -> "")
                .text("comment", each -> Objects.toString(each.column().comment(), ""))
                .text("database_name", each -> each.table().database())
                .text("autoincrement", each -> each.column().isIdentity() ? defaultOf(each.column()) : "")
                .of(tables.flatMap(table -> table.columns().stream()
                        .filter(column -> named.test(column.name()))
                        .map(column -> new Placed(table, column))));
    }

    private static String defaultOf(Definition.Column column) {
        return Optional.ofNullable(column.defaultValue()).map(Fragment::text).orElse("");
    }

    private static String typeOf(Definition.Column column) {
        DataType type = column.type();
        ObjectNode json = JsonMapper.shared()
                .createObjectNode()
                .put("type", type.kind().name().replace("NUMBER", "FIXED").replace("FLOAT", "REAL"));
        if (type.is(DataType.Kind.TEXT) || type.is(DataType.Kind.BINARY)) {
            json.put("length", type.precision())
                    .put(
                            "byteLength",
                            type.is(DataType.Kind.BINARY)
                                    ? type.precision()
                                    : Math.min(4L * type.precision(), Math.max(type.precision(), DataType.MAX_LENGTH)))
                    .put("fixed", type.is(DataType.Kind.BINARY));
        } else if (type.is(DataType.Kind.NUMBER)) {
            json.put("precision", type.precision()).put("scale", type.scale());
        } else if (type.timestamp() || type.is(DataType.Kind.TIME)) {
            json.put("precision", 0).put("scale", type.scale() == 0 ? 9 : type.scale() - 1);
        }
        return json.put("nullable", !column.notNull()).toString();
    }

    // https://docs.snowflake.com/en/sql-reference/sql/show-primary-keys
    static Result keys(Stream<Entry> tables, String kind) {
        return own(
                        new Listing<KeyPart>()
                                .time("created_on", part -> part.table().created()),
                        "")
                .text("constraint_name", part -> nameOf(part.table().name(), part.key()))
                .text("rely", part -> part.key().rely())
                .of(parts(tables, kind));
    }

    /** The foreign keys of some tables, that refer to some tables. */
    static Result foreignKeys(Stream<Entry> tables, Predicate<Name> referred) {
        Function<KeyPart, Name> parent =
                part -> Objects.requireNonNull(part.key().references());
        Listing<KeyPart> listing = new Listing<KeyPart>()
                .time("created_on", part -> part.table().created())
                .text("pk_database_name", part -> parent.apply(part).parts().get(0))
                .text("pk_schema_name", part -> parent.apply(part).parts().get(1))
                .text("pk_table_name", part -> parent.apply(part).last())
                .text("pk_column_name", part -> part.key().referenced().get(part.place()));
        return own(listing, "fk_")
                .text("update_rule", part -> "NO ACTION")
                .text("delete_rule", part -> "NO ACTION")
                .text("fk_name", part -> nameOf(part.table().name(), part.key()))
                .text("pk_name", part -> null)
                .text("deferrability", part -> "NOT DEFERRABLE")
                .of(parts(tables, "FOREIGN")
                        .filter(part -> part.key().references() != null && referred.test(parent.apply(part))));
    }

    private static Listing<KeyPart> own(Listing<KeyPart> listing, String prefix) {
        return listing.text(prefix + "database_name", part -> part.table().database())
                .text(prefix + "schema_name", part -> part.table().schema())
                .text(prefix + "table_name", part -> part.table().name().last())
                .text(prefix + "column_name", part -> part.key().columns().get(part.place()))
                .number("key_sequence", part -> part.place() + 1);
    }

    private static String nameOf(Name table, Definition.Key key) {
        return Objects.requireNonNullElse(
                key.name(),
                "SYS_CONSTRAINT_"
                        + UUID.nameUUIDFromBytes(
                                (table + key.kind() + key.columns()).getBytes(StandardCharsets.UTF_8)));
    }

    private static Stream<KeyPart> parts(Stream<Entry> tables, String kind) {
        return tables.flatMap(table -> table.find(StoredTable.class).stream()
                .flatMap(stored -> stored.keys().stream())
                .filter(key -> key.kind().equals(kind))
                .flatMap(key ->
                        IntStream.range(0, key.columns().size()).mapToObj(place -> new KeyPart(table, key, place))));
    }
}
