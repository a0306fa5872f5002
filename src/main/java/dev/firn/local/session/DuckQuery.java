package dev.firn.local.session;

import dev.firn.local.api.Result;
import dev.firn.local.store.Duck;
import dev.firn.local.store.StoredTable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A DuckDB query, and the Snowflake names and types of its columns. The query calls them {@code c0}, {@code c1} ... */
public record DuckQuery(String sql, List<Result.Column> columns) {
    /** Names the columns of any DuckDB query by position. */
    public static DuckQuery of(String query, List<Result.Column> columns) {
        return new DuckQuery("select * from (" + query + ") as named(" + names(columns.size()) + ")", columns);
    }

    public static DuckQuery withoutRows(List<Result.Column> columns) {
        return new DuckQuery(
                IntStream.range(0, columns.size())
                        .mapToObj(
                                index -> "NULL::" + Duck.type(columns.get(index).type()) + " as c" + index)
                        .collect(Collectors.joining(", ", "select ", " where false")),
                columns);
    }

    /** All the rows of a table. */
    public static DuckQuery of(StoredTable table) {
        return new DuckQuery(
                IntStream.range(0, table.columns().size())
                        .mapToObj(index ->
                                Duck.identifier(table.columns().get(index).name()) + " as c" + index)
                        .collect(Collectors.joining(", ", "select ", " from " + table.table())),
                columnsOf(table));
    }

    public static List<Result.Column> columnsOf(StoredTable table) {
        return table.columns().stream()
                .map(column -> new Result.Column(column.name(), column.type()))
                .toList();
    }

    /** "c0, c1, ..." */
    public static String names(int count) {
        return IntStream.range(0, count).mapToObj(index -> "c" + index).collect(Collectors.joining(", "));
    }
}
