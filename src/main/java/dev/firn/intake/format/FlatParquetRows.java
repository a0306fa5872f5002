package dev.firn.intake.format;

import dev.firn.intake.Limits;
import dev.firn.intake.Progress;
import dev.firn.intake.Text;
import dev.firn.intake.format.FileRow.RowSyntax;
import dev.firn.intake.format.ParquetFile.ParquetColumn;
import dev.firn.intake.format.ParquetFile.TextCursor;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Parquet in which nothing nests. It gives the rows that {@link NestedRows} would, with no JSON in between and no pass to
 * learn the names.
 */
final class FlatParquetRows implements RowSource {
    private static final String EXACT_NUMBER = "U?(TINYINT|SMALLINT|INTEGER|BIGINT)|DECIMAL\\([0-9,]+\\)";

    /** DuckDB's JSON writes a decimal of up to 15 digits as a floating-point number, which loses none of them. */
    private static final String FLOATING = "FLOAT|DOUBLE|DECIMAL\\((1[0-5]|[0-9]),[0-9]+\\)";

    private static final String TEXT = "VARCHAR|BLOB";
    private static final String OTHER = "BOOLEAN|DATE|TIME|TIMESTAMP(_NS| WITH TIME ZONE)?|UUID";

    /** A row crosses from DuckDB as one text, which is much quicker than one for each cell. */
    private static final char BETWEEN = '\u001f';

    private static final String ESCAPE = "\u001e";

    private final ParquetFile file;
    private final BitSet numbers = new BitSet();

    FlatParquetRows(ParquetFile file) {
        this.file = file;
        IntStream.range(0, file.columns().size())
                .filter(cell -> file.columns().get(cell).type().matches(EXACT_NUMBER + "|" + FLOATING))
                .forEach(numbers::set);
    }

    static boolean suits(ParquetFile file) {
        return file.rows() > 0
                && file.columns().size() <= Limits.COLUMNS
                && file.columns().stream()
                        .allMatch(
                                column -> column.type().matches(String.join("|", EXACT_NUMBER, FLOATING, TEXT, OTHER)));
    }

    @Override
    public List<String> names() {
        return file.columns().stream().map(column -> Text.tidy(column.name())).toList();
    }

    @Override
    public List<String> form() {
        return List.of(ParquetRecords.FORM + NestedRows.NUMBERED);
    }

    @Override
    public RowCursor open(List<Integer> wanted, Progress progress) throws IOException {
        int names = file.columns().stream()
                .mapToInt(column -> column.name().length())
                .sum();
        TextCursor lines = file.open(
                file.columns().stream()
                        .map(FlatParquetRows::text)
                        .collect(Collectors.joining(", '" + BETWEEN + "', ", "concat(", ")")),
                names,
                progress);
        return new RowCursor() {
            @Override
            public @Nullable FileRow next() {
                String line = lines.next();
                if (line != null && names + line.length() >= Limits.ROW_CHARACTERS) {
                    throw JsonTrees.tooLarge(lines.place());
                }
                return line == null ? null : split(lines.number(), line);
            }

            @Override
            public void close() throws IOException {
                lines.close();
            }
        };
    }

    private static String text(ParquetColumn column) {
        if (column.type().matches(TEXT)) {
            return "replace(replace(%s, '%s', '%2$s0'), '%s', '%2$s1')".formatted(column.value(), ESCAPE, BETWEEN);
        }
        // Data frames write NaN for a gap.
        return column.type().matches(FLOATING)
                ? "case when not isnan(%s) then to_json(%s)::varchar end".formatted(column.sql(), column.value())
                : column.sql() + "::varchar";
    }

    private FileRow split(long number, String line) {
        String[] cells = new String[file.columns().size()];
        BitSet filledNumbers = numbers;
        boolean escaped = line.contains(ESCAPE);
        for (int cell = 0, start = 0; cell < cells.length; cell++) {
            int end = cell == cells.length - 1 ? line.length() : line.indexOf(BETWEEN, start);
            cells[cell] = line.substring(start, end);
            if (escaped) {
                cells[cell] = cells[cell].replace(ESCAPE + "1", "" + BETWEEN).replace(ESCAPE + "0", ESCAPE);
            }
            if (start == end && numbers.get(cell)) {
                filledNumbers = (BitSet) filledNumbers.clone();
                filledNumbers.clear(cell);
            }
            start = end + 1;
        }
        return new FileRow(number, Arrays.asList(cells), filledNumbers, 0, RowSyntax.LOOSE);
    }
}
