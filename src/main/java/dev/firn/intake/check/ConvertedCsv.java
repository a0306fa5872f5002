package dev.firn.intake.check;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.columns.BoundColumn;
import dev.firn.intake.columns.FeedTable;
import dev.firn.intake.columns.RowShape;
import dev.firn.intake.format.FileRow;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Writes a file's conversion: the feed's columns, then each row's line in the original and its fault, then the unread
 * columns as they were written, from which a column that is added later can be filled.
 */
final class ConvertedCsv implements Closeable {
    static final String PLACE = "source_row";

    private final List<BoundColumn> columns;
    private final List<Integer> unread;
    private final List<Integer> withheld;
    private final FeedTable table;
    private final FileDialect dialect;
    private final RowConverter converter;
    private final CsvWriter writer;
    private final String[] cells;

    /** {@code codeOf} gives the code for a currency's code or sign. */
    ConvertedCsv(
            FeedTable table, List<BoundColumn> columns, FileDialect dialect, UnaryOperator<String> codeOf, Path target)
            throws IOException {
        this.table = table;
        this.columns = columns;
        unread = table.unreadCells();
        withheld = table.withheldCells();
        this.dialect = dialect;
        int lineNumber = BoundColumn.indexOf(columns, ColumnRole.LINE_NUMBER);
        // COPY reads an empty field as NULL unless it is quoted.
        QuoteStrategy quoting = new QuoteStrategy() {
            @Override
            public boolean quoteEmpty(int line, int field) {
                return field == lineNumber;
            }
        };
        Map<String, String> codes = new HashMap<>();
        converter = new RowConverter(table, columns, dialect, currency -> codes.computeIfAbsent(currency, codeOf));
        writer = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(quoting)
                .build(target);
        cells = Stream.of(
                        columns.stream().map(BoundColumn::name),
                        Stream.of(PLACE, "load_fault"),
                        table.unread().stream())
                .flatMap(names -> names)
                .toArray(String[]::new);
        write();
    }

    void add(FileRow row, RowShape shape) throws IOException {
        if (converter.convert(row, shape)) {
            converter.copyValuesTo(cells);
            cells[columns.size()] = Long.toString(row.line());
            cells[columns.size() + 1] = converter.fault();
            for (int index = 0; index < unread.size(); index++) {
                cells[columns.size() + 2 + index] = shape == RowShape.RECORD ? unread(row, unread.get(index)) : "";
            }
            if (shape == RowShape.RAGGED && !withheld.isEmpty()) {
                withholdSlipped(row);
            }
            write();
        }
    }

    private String unread(FileRow row, int cell) {
        String text = row.text(cell);
        if (!withheld.isEmpty() && text.indexOf('@') >= 0) {
            return "";
        }
        return row.isNumber(cell) && dialect.mark() == DecimalMark.COMMA ? text.replace('.', ',') : text;
    }

    /** In a ragged row, a withheld value may stand in a column that is loaded. An id ties the row to its order. */
    private void withholdSlipped(FileRow row) {
        int firstUnsafe = withheld.get(0) - Math.max(0, table.layout().names().size() - row.size());
        for (int index = 0; index < columns.size(); index++) {
            BoundColumn column = columns.get(index);
            if (column.cells().stream().anyMatch(cell -> cell >= firstUnsafe)
                    && !(table.isKey(column) && cells[index].matches("[#\\w.-]*[0-9][#\\w.-]*"))) {
                cells[index] = "";
            }
        }
    }

    private void write() throws IOException {
        try {
            writer.writeRecord(cells);
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    PassResult result() throws IOException {
        return converter.result();
    }

    @Override
    public void close() throws IOException {
        try (converter) {
            writer.close();
        }
    }
}
