package dev.firn.warehouse;

import dev.firn.sql.Name;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What the SHOW commands have in common. */
final class Show {
    private Show() {}

    /**
     * The objects of a kind in name order. The scope is always spelled out, since the default is not reliable.
     *
     * @param schemas empty for the whole database; one that does not exist yet has no objects
     */
    static List<Row> objects(Warehouse warehouse, String kind, List<String> schemas) {
        Name database = warehouse.database();
        List<Row> rows = new ArrayList<>();
        if (schemas.isEmpty()) {
            rows.addAll(warehouse.show(kind));
            rows.removeIf(row -> ScratchSchemas.hold(row.objectName()));
        }
        for (String schema : schemas) {
            rows.addAll(warehouse.queryIfExists(
                    "show " + kind + " in schema " + database.child(schema).sql()));
        }
        rows.sort(Comparator.comparing(Row::objectName));
        return rows;
    }

    static JsonNode json(Row row, String column) {
        return JsonMapper.shared().readTree(row.shown(column).orElse("null"));
    }
}
