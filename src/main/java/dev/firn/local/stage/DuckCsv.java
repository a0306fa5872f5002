package dev.firn.local.stage;

import dev.firn.local.store.Duck;
import dev.firn.local.store.RowEstimate;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A file of standard CSV as a DuckDB relation: each record's number, and its fields {@code f1}, {@code f2} and so on.
 * An empty field is NULL unless it was enclosed.
 *
 * @param longest no line has more bytes
 */
record DuckCsv(Path file, int width, int longest) {
    /** DuckDB counts records on one thread, so each thread gets a part, to which it has to skip. More would not pay. */
    private static final int MOST_PARTS = 4;

    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /** Whether counting a file's records where it lies keeps every core busy. */
    static boolean countsInPlace() {
        return CORES <= MOST_PARTS;
    }

    /** For a copy in which each record starts with its number. */
    String numbered(boolean hasLineBreaks) {
        // DuckDB splits a file among threads by guessing where records start, which line breaks in fields can fool.
        return read(
                Scan.NUMBER + ": 'BIGINT'" + (width > 0 ? ", " : ""), "new_line = '\\n', parallel = " + !hasLineBreaks);
    }

    /**
     * For {@link StandardLines} as they were staged. DuckDB counts only for a query that reads the number.
     *
     * @param counted how many records there are, if that query is the load itself; otherwise zero
     */
    String inPlace(long skipped, boolean endsInCrLf, long counted) {
        String newLine = ", new_line = '" + (endsInCrLf ? "\\r\\n" : "\\n") + "'";
        int parts = counted < RowEstimate.MANY ? 1 : Math.min(CORES, MOST_PARTS);
        long each = (counted + parts - 1) / parts;
        return IntStream.range(0, parts)
                .mapToObj(part -> "(select * exclude (ordinality), ordinality + " + part * each + " as " + Scan.NUMBER
                        + " from " + read("", "skip = " + (skipped + part * each) + newLine) + " with ordinality"
                        + (part < parts - 1 ? " where ordinality <= " + each + " limit " + each : "") + ")")
                .collect(Collectors.joining(" union all ", "(", ")"));
    }

    private String read(String firstColumn, String options) {
        String fields = IntStream.rangeClosed(1, width)
                .mapToObj(field -> "f" + field + ": 'VARCHAR'")
                .collect(Collectors.joining(", "));
        return """
                read_csv(%s, columns = {%s%s}, auto_detect = false, header = false, delim = ',', quote = '"', \
                escape = '"', allow_quoted_nulls = false, hive_partitioning = false, max_line_size = %d, %s)""".formatted(Duck.literal(file.toString()), firstColumn, fields, longest, options);
    }
}
