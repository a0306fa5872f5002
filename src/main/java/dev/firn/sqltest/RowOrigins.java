package dev.firn.sqltest;

import dev.firn.sql.Quoting;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The columns in which a feed's table says where a row came from, as far as a {@code rows} record leaves them out. */
record RowOrigins(List<String> columns) {
    private static final List<String> ALL = List.of("source_file", "source_row", "arrived_at");

    /** None for a table that is no feed's, and so does not have them all. */
    static RowOrigins lackedBy(Warehouse warehouse, String table, List<String> given) {
        List<String> present =
                lowerCase(warehouse.run("select * from " + table + " limit 0").columns());
        List<String> lacking = new ArrayList<>(present.containsAll(ALL) ? ALL : List.of());
        lacking.removeAll(lowerCase(given));
        return new RowOrigins(lacking);
    }

    /** As SQL, for a row on this line of a file that arrives now. */
    Stream<String> values(String file, int line) {
        List<String> all = List.of(Quoting.literal(file), String.valueOf(line), "sysdate()");
        return columns.stream().map(column -> all.get(ALL.indexOf(column)));
    }

    private static List<String> lowerCase(List<String> names) {
        return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    }
}
