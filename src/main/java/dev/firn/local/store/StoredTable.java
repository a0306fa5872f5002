package dev.firn.local.store;

import dev.firn.sql.tree.Definition;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The rows of a table or dynamic table, which lie in the DuckDB table {@code t<id>}.
 *
 * <p>Three hidden columns follow the user's: the version that wrote the row, whether that was an insert rather than an
 * update, and the row's identity across updates. A row is never changed in place. It is retired and written anew, and
 * while anything reads the table's changes the retired image goes to {@code t<id>_log}.
 *
 * @param shape counts the changes to its columns
 * @param truncations counts TRUNCATEs, each of which forgets the files that were loaded
 * @param logged whether it has a log and its rows have identities
 */
@Stored("table(id, columns, keys, shape, truncations, logged, versions)")
public record StoredTable(
        long id,
        List<Definition.Column> columns,
        List<Definition.Key> keys,
        int shape,
        int truncations,
        boolean logged,
        Versions versions) {
    public static final String VERSION = "\"$version\"";
    public static final String INSERTED = "\"$inserted\"";
    public static final String ROW = "\"$row\"";
    public static final String RETIRED = "\"$retired\"";

    /** The last version that changed any row, inserted one, retired one, and up to which the log is pruned. */
    @Stored("versions(changed, inserted, retired, pruned)")
    public record Versions(long changed, long inserted, long retired, long pruned) {}

    public String table() {
        return "t" + id;
    }

    public String log() {
        return table() + "_log";
    }

    /** Where a dynamic table keeps the totals of its groups, if it does. */
    public String totals() {
        return table() + "_totals";
    }

    public Optional<Definition.Column> column(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    /** The user's columns as a DuckDB list, each after the prefix. */
    public String columnList(String prefix) {
        return columns.stream()
                .map(column -> prefix + Duck.identifier(column.name()))
                .collect(Collectors.joining(", "));
    }

    public StoredTable with(Versions newVersions) {
        return new StoredTable(id, columns, keys, shape, truncations, logged, newVersions);
    }

    public StoredTable withColumns(List<Definition.Column> newColumns, boolean reshaped) {
        return new StoredTable(
                id, List.copyOf(newColumns), keys, shape + (reshaped ? 1 : 0), truncations, logged, versions);
    }

    public StoredTable withKeys(List<Definition.Key> newKeys) {
        return new StoredTable(id, columns, List.copyOf(newKeys), shape, truncations, logged, versions);
    }

    public StoredTable truncated() {
        return new StoredTable(id, columns, keys, shape, truncations + 1, logged, versions);
    }

    public StoredTable withLog() {
        return new StoredTable(id, columns, keys, shape, truncations, true, versions);
    }
}
