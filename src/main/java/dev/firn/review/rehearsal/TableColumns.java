package dev.firn.review.rehearsal;

import dev.firn.sql.Name;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Each relation's rows of INFORMATION_SCHEMA.COLUMNS, in order. */
final class TableColumns {
    private TableColumns() {}

    static Map<Name, List<Row>> read(Warehouse warehouse) {
        return warehouse.query("select * from information_schema.columns order by ordinal_position").stream()
                .collect(Collectors.groupingBy(row -> Name.of(row.text("table_schema"), row.text("table_name"))));
    }
}
