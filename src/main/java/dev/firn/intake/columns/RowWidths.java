package dev.firn.intake.columns;

import dev.firn.intake.Limits;
import dev.firn.intake.Progress;
import dev.firn.intake.format.FileRow;
import dev.firn.intake.format.FileRow.RowSyntax;
import dev.firn.intake.format.RowCursor;
import dev.firn.intake.value.PlainForms;
import java.io.IOException;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How many cells a file's rows have, as its first rows show, and so which rows have theirs under the wrong names. */
final class RowWidths {
    private static final int SAMPLE_ROWS = 1000;
    private static final Pattern THOUSANDS = Pattern.compile("[-(]?\\p{Sc}?[1-9][0-9]{0,2}");
    private static final Pattern REMAINDER = Pattern.compile("[0-9]{3}(\\.[0-9]{1,2})?\\)?");

    private final FileLayout layout;
    private final int[] filled;
    private final int[] numeric;

    /** The cells of a row that may hold a value. */
    private int width;

    /** The cells that most rows have, which a trailing separator makes more than the width. */
    private int usualSize;

    RowWidths(FileLayout layout) throws IOException {
        this.layout = layout;
        width = usualSize = layout.names().size();
        filled = new int[width];
        numeric = new int[width];
        if (layout.isDelimited()) {
            measure();
        }
    }

    /** Learns whether the rows end in a separator, and whether unnamed last columns hold values. */
    private void measure() throws IOException {
        List<String> names = layout.names();
        long named = names.stream().filter(name -> !name.isEmpty()).count();
        int[] rowsOfSize = new int[Math.max(Limits.COLUMNS, names.size()) + 1];
        int sampled = 0;
        try (RowCursor rows = layout.open(List.of(), Progress.NONE)) {
            for (FileRow row = rows.next(); row != null && sampled < SAMPLE_ROWS; row = rows.next()) {
                if (row.size() >= named && !row.isBlank()) {
                    sampled++;
                    rowsOfSize[row.size()] += row.firstFilled(names.size()) == row.size() ? 1 : 0;
                    for (int cell = 0; cell < names.size(); cell++) {
                        filled[cell] += row.isEmpty(cell) ? 0 : 1;
                        numeric[cell] += PlainForms.numberScale(row.text(cell)) == PlainForms.OTHER ? 0 : 1;
                    }
                }
            }
        }
        while (layout.headerLine() > 0 && names.get(width - 1).isEmpty() && 2 * filled[width - 1] <= sampled) {
            width--;
        }
        for (int size = width; size < rowsOfSize.length; size++) {
            // Rows longer than the header may be shifted ones, unless nearly every row is like them.
            int odds = size > names.size() ? 9 : 1;
            usualSize = rowsOfSize[size] > odds * rowsOfSize[usualSize] ? size : usualSize;
        }
    }

    int width() {
        return width;
    }

    /** One empty cell too many counts, since an unquoted separator in a row whose last value is empty looks just so. */
    boolean isRagged(FileRow row) {
        if (!layout.isDelimited()) {
            return false;
        }
        if (row.syntax() == RowSyntax.BROKEN || row.size() < width || row.firstFilled(width) < row.size()) {
            return true;
        }
        return row.size() > usualSize || (row.size() < usualSize && row.isEmpty(width - 1));
    }

    /** Where rows end in a comma, the count of cells need not show an amount that was split at its own. */
    boolean canHideSplitAmounts() {
        return usualSize != width && layout.source().separator() == ',';
    }

    /**
     * Whether an amount such as 1,234.50 has spilled into the next cell. The sign is a remainder in a column that seldom
     * holds a number, or cents in a column of words.
     */
    boolean isSplitAmount(FileRow row, int cell, IntPredicate holdsText) {
        int next = cell + 1;
        if (next >= width) {
            return false;
        }
        boolean hasCents = row.text(next).contains(".");
        int rarity = hasCents ? 2 : 10;
        boolean isRare = rarity * (numeric[next] - 1) < Math.max(filled[next] - rarity + 2, 0);
        return (isRare || (hasCents && numeric[next] < filled[next] && holdsText.test(next)))
                && REMAINDER.matcher(row.text(next)).matches()
                && THOUSANDS.matcher(row.text(cell)).matches();
    }

    /**
     * Whether a value with line breaks is really rows between two stray quotes: its first and last lines complete a
     * row each, or a line between them is a whole one.
     *
     * @param isEvidence which pieces of a row show it to be one
     */
    boolean hasSwallowedRows(FileRow row, int cell, Predicate<String> isEvidence) {
        String separator = Pattern.quote(String.valueOf(layout.source().separator()));
        List<List<String>> lines = Stream.of(row.raw(cell).split("\n", -1))
                .map(line -> List.of(line.split(separator, -1)))
                .toList();
        if (lines.size() < 2 || width < 2) {
            return false;
        }
        boolean endsFit = lines.get(0).size() == usualSize - cell
                && lines.get(lines.size() - 1).size() == cell + 1;
        return Stream.concat(
                        Stream.of(lines.get(0), lines.get(lines.size() - 1)).filter(line -> endsFit),
                        lines.subList(1, lines.size() - 1).stream().filter(line -> line.size() == usualSize))
                .flatMap(List::stream)
                .anyMatch(isEvidence);
    }
}
