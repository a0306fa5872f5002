package dev.firn.deploy;

import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.SchemaReader;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * An object of a kind that can hold rows, files or a position, as SHOW lists it.
 *
 * @param name with its database
 */
record StatefulObject(ObjectKind kind, Name name, Row shown) {
    /** What a kind holds, and the allowance that accepts its loss. */
    record Contents(String words, String rule) {}

    static final Map<ObjectKind, Contents> KINDS = new EnumMap<>(Map.of(
            ObjectKind.TABLE, new Contents("rows", "table-dropped"),
            ObjectKind.DYNAMIC_TABLE, new Contents("rows", "dynamic-table-replaced"),
            ObjectKind.STREAM, new Contents("a position", "stream-replaced"),
            ObjectKind.STAGE, new Contents("files", "stage-replaced"),
            ObjectKind.PIPE, new Contents("a record of the files that it has loaded", "pipe-replaced"),
            ObjectKind.SEQUENCE, new Contents("a position", "sequence-replaced")));

    static List<StatefulObject> list(Warehouse warehouse, String database, ObjectKind kind) {
        return warehouse
                .queryIfExists("show %s in database %s"
                        .formatted(kind.plural(), Name.of(database).sql()))
                .stream()
                .filter(row -> !row.shown("is_dynamic").equals(Optional.of("Y")))
                .map(row -> new StatefulObject(kind, Name.of(database, row.text("schema_name"), row.text("name")), row))
                .toList();
    }

    Contents contents() {
        return Objects.requireNonNull(KINDS.get(kind));
    }

    Instant created() {
        return shown.instant("created_on");
    }

    /** What the role may not look into is taken to hold something. */
    boolean holdsSomething(Warehouse warehouse) {
        try {
            if (kind == ObjectKind.STAGE) {
                return shown.shown("url").isEmpty()
                        && !warehouse
                                .query("list " + Quoting.literal("@" + name.sql()))
                                .isEmpty();
            }
            return (kind != ObjectKind.TABLE && kind != ObjectKind.DYNAMIC_TABLE)
                    || (hasRows(warehouse) && !canBeComputedAgain(warehouse));
        } catch (WarehouseException e) {
            e.rethrowIfUnreachable();
            return true;
        }
    }

    /** A row access policy can hide every row from a query, and SHOW has no count for some tables. */
    private boolean hasRows(Warehouse warehouse) {
        return !shown.shown("is_external").equals(Optional.of("Y"))
                && (!shown.shown("rows").orElse("0").equals("0")
                        || !warehouse
                                .query("select 1 from " + name.sql() + " limit 1")
                                .isEmpty());
    }

    private boolean canBeComputedAgain(Warehouse warehouse) {
        Id id = Id.relation(name.tail(2));
        return kind == ObjectKind.DYNAMIC_TABLE
                && name.parts().get(0).equals(warehouse.database().last())
                && new SchemaReader(warehouse, id::equals, List.of())
                        .schema()
                        .find(id)
                        .filter(table -> table.unfollowed().isEmpty())
                        .map(DatabaseObject::isStatefulDynamicTable)
                        .equals(Optional.of(false));
    }
}
