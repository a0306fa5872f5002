package dev.firn.intake.columns;

import dev.firn.intake.FeedSchema;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.FeedColumn;
import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.Progress;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.format.FileRow;
import dev.firn.intake.format.InputFile;
import dev.firn.intake.format.RecordShape;
import dev.firn.intake.format.RowCursor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The header and first rows of a file in any format that a load reads, with no feed to go by.
 *
 * @param names for nested data, the paths. A path through an array shows its first element
 * @param inOtherArrays the paths through arrays whose elements are not the rows, and of which a row may have several
 * @param rows tidied, and each as long as the names. Blank rows and ragged ones are left out
 */
public record FileSample(List<String> names, List<List<String>> rows, List<String> inOtherArrays) {
    /**
     * Reads a sample. The header is the first row that names one of the expected columns, or else the first of those
     * with the most cells. Where an expected path goes through an array, its elements are the rows.
     *
     * @throws RefusedFileException if the file is no table
     */
    public static FileSample read(
            Path path, RecordShape shape, List<String> expected, ReadOptions options, int mostRows) throws IOException {
        List<FeedColumn> columns = expected.stream()
                .map(name -> new FeedColumn(name, ValueKind.TEXT, true, List.of(), ColumnRole.NONE))
                .toList();
        FileLayout layout = FileLayout.find(
                InputFile.inspect(path, options, shape),
                new FeedSchema(shape.subject(), columns, "", null, null),
                options);
        return of(
                layout,
                expected.stream()
                        .map(layout.names()::indexOf)
                        .filter(cell -> cell >= 0)
                        .toList(),
                mostRows);
    }

    /** With one more column, which no row fills. */
    public FileSample withEmpty(String name) {
        return new FileSample(
                Stream.concat(names.stream(), Stream.of(name)).toList(),
                rows.stream()
                        .map(row -> Stream.concat(row.stream(), Stream.of("")).toList())
                        .toList(),
                inOtherArrays);
    }

    public static FileSample of(FileLayout layout, List<Integer> wanted, int mostRows) throws IOException {
        RowWidths widths = new RowWidths(layout);
        List<List<String>> rows = new ArrayList<>();
        try (RowCursor cursor = layout.open(wanted, Progress.NONE)) {
            for (FileRow row = cursor.next(); row != null && rows.size() < mostRows; row = cursor.next()) {
                if (!row.isBlank() && !widths.isRagged(row)) {
                    rows.add(IntStream.range(0, widths.width())
                            .mapToObj(row::text)
                            .toList());
                }
            }
        }
        List<String> others = IntStream.range(0, widths.width())
                .filter(cell -> !layout.source().arrayOf(cell).isEmpty())
                .filter(cell -> wanted.stream()
                        .noneMatch(own -> (layout.source().arrayOf(own) + ".")
                                .startsWith(layout.source().arrayOf(cell) + ".")))
                .mapToObj(layout.names()::get)
                .toList();
        return new FileSample(layout.names().subList(0, widths.width()), rows, others);
    }
}
