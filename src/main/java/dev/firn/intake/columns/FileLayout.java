package dev.firn.intake.columns;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.FeedSchema;
import dev.firn.intake.Limits;
import dev.firn.intake.Progress;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.format.FileRow;
import dev.firn.intake.format.FileRow.RowSyntax;
import dev.firn.intake.format.InputFile;
import dev.firn.intake.format.RowCursor;
import dev.firn.intake.format.RowSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a file's table starts and how its rows are divided.
 *
 * @param headerLine 0 if the names are no row of the file
 */
public record FileLayout(RowSource source, List<String> names, long headerLine) {
    private record Contender(FileLayout layout, int matches) {
        boolean beats(@Nullable Contender other) {
            return other == null
                    || matches > other.matches
                    || (matches == other.matches && layout.namedCells() > other.layout.namedCells());
        }
    }

    /**
     * The header is the first row that names the required columns under some separator. If none does, it is the row
     * that comes closest, so that the refusal can list what the file has.
     */
    public static FileLayout find(InputFile file, FeedSchema feed, ReadOptions options) throws IOException {
        RowSource first = file.sources().get(0);
        if (!options.header().isEmpty()) {
            return withGivenNames(file, options.header());
        }
        if (!first.names().isEmpty()) {
            return new FileLayout(first, first.names(), 0);
        }
        Contender best = null;
        RefusedFileException firstFault = null;
        for (RowSource source : file.sources()) {
            try (RowCursor rows = source.open(List.of(), Progress.NONE)) {
                FileRow row;
                for (int seen = 0; seen < Limits.HEADER_ROWS && (row = rows.next()) != null; seen++) {
                    Header header = new Header(feed, options, row.texts());
                    Contender contender =
                            new Contender(new FileLayout(source, header.names(), row.line()), header.matches());
                    if (header.missing().isEmpty() && header.matches() > 1) {
                        return contender.layout;
                    }
                    best = !row.isBlank() && contender.beats(best) ? contender : best;
                }
            } catch (RefusedFileException fault) {
                // It may be a fault only under this separator.
                firstFault = firstFault == null ? fault : firstFault;
            }
        }
        if (firstFault != null && (best == null || best.matches == 0)) {
            throw firstFault;
        }
        if (best == null) {
            throw new RefusedFileException(
                    file.path().toString(),
                    "empty-file",
                    "It is empty: it has not even a header.",
                    "check the export that wrote it.");
        }
        return best.layout;
    }

    /** The separator is the one under which one of the first rows has that many cells. */
    private static FileLayout withGivenNames(InputFile file, List<String> given) throws IOException {
        List<String> names = given.stream()
                .map(name -> name.equals(ColumnRules.LEAVE_OUT) ? "" : name)
                .toList();
        for (RowSource source : file.sources()) {
            FileLayout layout = new FileLayout(source, names, 0);
            if (source.names().isEmpty()
                    && layout.sample(List.of()).stream()
                            .anyMatch(row -> row.firstFilled(names.size()) == row.size()
                                    && (row.size() >= names.size() || !layout.isDelimited()))) {
                return layout;
            }
        }
        throw new RefusedFileException(
                file.path().toString(),
                "bad-mapping",
                file.sources().get(0).names().isEmpty()
                        ? "--columns has " + Text.count(names.size(), "name") + ", and no row has that many values."
                        : "Its records have names of their own, which --columns cannot replace.",
                "give one name for each column of a file that has no header, and - for one to skip.");
    }

    private long namedCells() {
        return names.stream().filter(name -> !name.isEmpty()).count();
    }

    public boolean isDelimited() {
        return source.separator() != RowSource.NO_SEPARATOR;
    }

    /** A pass over the rows below the header. */
    public RowCursor open(List<Integer> wanted, Progress progress) throws IOException {
        RowCursor rows = source.open(wanted, progress);
        FileRow row = headerLine == 0 ? null : rows.next();
        while (row != null && row.line() < headerLine) {
            row = rows.next();
        }
        return rows;
    }

    /** The first rows that are not blank. */
    List<FileRow> sample(List<Integer> wanted) throws IOException {
        List<FileRow> sample = new ArrayList<>();
        try (RowCursor rows = open(wanted, Progress.NONE)) {
            for (FileRow row = rows.next(); row != null && sample.size() < Limits.HEADER_ROWS; row = rows.next()) {
                if (!row.isBlank()) {
                    sample.add(row);
                }
            }
        }
        return sample;
    }

    /** Whether the names stand where COPY expects them, and it would split the rows at the same separator. */
    public boolean isStandard() throws IOException {
        if (source.separator() != ',' || headerLine != 1) {
            return false;
        }
        try (RowCursor rows = source.open(List.of(), Progress.NONE)) {
            FileRow header = rows.next();
            return header != null && header.syntax() == RowSyntax.STANDARD;
        }
    }
}
