package dev.firn.intake;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a file's table starts and how its rows are divided.
 *
 * @param width the cells of a row that may hold a value
 * @param usualSize the cells that most rows have, which a trailing separator makes more than the width
 */
record Layout(char separator, Header header, long headerLine, int width, int usualSize) {
    private static final String SEPARATORS = ",;\t|";
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([\t!#-~])\"?[,;\t ]*");
    private static final int SAMPLE_ROWS = 1000;

    private record Candidate(char separator, Header header, long line) {
        boolean isComplete() {
            return header.missing().isEmpty() && header.matches() > 1;
        }

        boolean beats(@Nullable Candidate other) {
            return other == null
                    || header.matches() > other.header.matches()
                    || (header.matches() == other.header.matches() && namedCells() > other.namedCells());
        }

        long namedCells() {
            return header.names().stream().filter(name -> !name.isEmpty()).count();
        }
    }

    /**
     * The header is the first row that names the required columns under some separator. If none does, it is the row
     * that comes closest, so that the refusal can list what the file has.
     */
    static Layout find(Source source, Feed feed, Map<String, String> mapping) throws IOException {
        Candidate best = null;
        RefusedFileException firstFault = null;
        for (char separator : separators(source).toCharArray()) {
            try (RowScanner rows = source.rows(separator, Progress.NONE)) {
                Row row = rows.row();
                for (int seen = 0; seen < Limits.HEADER_ROWS && rows.next(); seen++) {
                    Candidate candidate = new Candidate(separator, new Header(feed, mapping, row.texts()), row.line);
                    if (candidate.isComplete()) {
                        return measure(source, candidate);
                    }
                    best = !row.isBlank() && candidate.beats(best) ? candidate : best;
                }
            } catch (RefusedFileException fault) {
                // It may be a fault only under this separator.
                firstFault = firstFault == null ? fault : firstFault;
            }
        }
        if (firstFault != null && (best == null || best.header.matches() == 0)) {
            throw firstFault;
        }
        if (best == null) {
            throw new RefusedFileException(
                    source.file().toString(),
                    "empty-file",
                    "It is empty: it has not even a header.",
                    "check the export that wrote it.");
        }
        return measure(source, best);
    }

    private static String separators(Source source) throws IOException {
        try (RowScanner rows = source.rows(',', Progress.NONE)) {
            List<String> cells = new ArrayList<>();
            for (int cell = rows.next() ? 0 : -1; cell >= 0 && cell < rows.row().size(); cell++) {
                cells.add(rows.row().raw(cell));
            }
            Matcher hint = SEPARATOR_LINE.matcher(String.join(",", cells));
            // A file that is saved again can keep a sep= line that is no longer true.
            return hint.matches() ? hint.group(1) + SEPARATORS.replace(hint.group(1), "") : SEPARATORS;
        } catch (RefusedFileException faultUnderComma) {
            return SEPARATORS;
        }
    }

    /** Learns from the first rows whether they end in a separator, and whether unnamed last columns hold values. */
    private static Layout measure(Source source, Candidate found) throws IOException {
        List<String> names = found.header.names();
        int[] rowsOfSize = new int[Limits.COLUMNS + 1];
        int[] filled = new int[names.size()];
        int sampled = 0;
        try (RowScanner rows = source.rows(found.separator, Progress.NONE)) {
            Row row = rows.row();
            while (sampled < SAMPLE_ROWS && rows.next()) {
                if (row.line > found.line && row.size() >= found.namedCells() && !row.isBlank()) {
                    sampled++;
                    rowsOfSize[row.size()] += row.firstFilled(names.size()) == row.size() ? 1 : 0;
                    for (int cell = 0; cell < Math.min(row.size(), names.size()); cell++) {
                        filled[cell] += row.isEmpty(cell) ? 0 : 1;
                    }
                }
            }
        }
        int width = names.size();
        while (names.get(width - 1).isEmpty() && 2 * filled[width - 1] <= sampled) {
            width--;
        }
        int usualSize = names.size();
        for (int size = width; size < rowsOfSize.length; size++) {
            // Rows longer than the header may be shifted ones, unless nearly every row is like them.
            int odds = size > names.size() ? 9 : 1;
            usualSize = rowsOfSize[size] > odds * rowsOfSize[usualSize] ? size : usualSize;
        }
        return new Layout(found.separator, found.header, found.line, width, usualSize);
    }

    /** A scanner that stands on the header. */
    RowScanner open(Source source, Progress progress) throws IOException {
        RowScanner rows = source.rows(separator, progress);
        boolean more = true;
        while (more && rows.row().line < headerLine) {
            more = rows.next();
        }
        return rows;
    }

    /**
     * Whether the row's cells may be under the wrong names. One empty cell too many counts, since an unquoted
     * separator in a row whose last value is empty looks just like it.
     */
    boolean isRagged(Row row) {
        if (row.brokenQuotes || row.size() < width || row.firstFilled(width) < row.size()) {
            return true;
        }
        return row.size() > usualSize || (row.size() < usualSize && row.isEmpty(width - 1));
    }
}
