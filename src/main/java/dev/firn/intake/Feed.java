package dev.firn.intake;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a file may hold.
 *
 * @param key the column that identifies what a row describes
 * @param version the column that tells rows with one key apart
 * @param deletion the column that marks a row as a deletion, which needs only its key and version
 */
public record Feed(
        String name,
        List<Column> columns,
        String key,
        @Nullable String version,
        @Nullable String deletion) {
    /** How a column's text is read. */
    public enum Kind {
        TEXT,
        WHOLE,
        MONEY,
        TIMESTAMP,
        BOOLEAN
    }

    /** A column of the feed. Its {@code alternative} lists the columns that together can stand in for it. */
    public record Column(String name, Kind kind, boolean required, List<String> alternative) {
        public Column {
            alternative = List.copyOf(alternative);
        }
    }

    public Feed {
        columns = List.copyOf(columns);
    }

    List<String> columnNames() {
        return columns.stream().map(Column::name).toList();
    }
}
