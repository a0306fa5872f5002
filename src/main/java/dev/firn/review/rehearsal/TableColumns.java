package dev.firn.review.rehearsal;

import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Schema;
import dev.firn.sql.Name;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Each relation's rows of INFORMATION_SCHEMA.COLUMNS, in order, for each database that the schema has one in. */
final class TableColumns {
    private TableColumns() {}

    static Map<Name, List<Row>> read(Warehouse warehouse, Schema schema) {
        return read(
                warehouse,
                schema.objects().stream()
                        .filter(object -> object.kind().isRelation())
                        .map(DatabaseObject::name));
    }

    static Map<Name, List<Row>> read(Warehouse warehouse, Stream<Name> relations) {
        Map<Name, List<Row>> columns = new HashMap<>();
        for (Name database :
                relations.map(name -> name.parent().parent()).distinct().toList()) {
            warehouse
                    .queryIfExists("select * from %s order by ordinal_position"
                            .formatted(database.child("INFORMATION_SCHEMA")
                                    .child("COLUMNS")
                                    .sql()))
                    .forEach(row -> columns.computeIfAbsent(
                                    database.child(row.text("table_schema")).child(row.text("table_name")),
                                    name -> new ArrayList<>())
                            .add(row));
        }
        return columns;
    }
}
