package dev.firn.intake.format;

import dev.firn.intake.Text;
import java.util.BitSet;
import java.util.List;

/**
 * One row of a file, in any format.
 *
 * @param line its place as the user would look for it: a line, a row of a sheet, or the number of a record
 * @param cells as written, without their quoting
 * @param numbers the cells that the format itself calls numbers, so that a point in them is a decimal point
 * @param element its place, from 1, among the rows that an array gives one record; otherwise 0
 * @param texts the cells, tidied
 */
public record FileRow(
        long line, List<String> cells, BitSet numbers, int element, RowSyntax syntax, List<String> texts) {
    static final BitSet NO_NUMBERS = new BitSet();

    /** How a row is written. */
    public enum RowSyntax {
        /** One line of RFC 4180, which ends like the lines before it. COPY splits it just as we did. */
        STANDARD,
        /** Readable, though not by COPY. */
        LOOSE,
        /** With a line break in a quoted value. */
        MULTILINE,
        /** With quotes that leave in doubt where a cell ends. */
        BROKEN
    }

    /** Tidies each cell once, on the thread that reads the file. */
    FileRow(long line, List<String> cells, BitSet numbers, int element, RowSyntax syntax) {
        this(line, cells, numbers, element, syntax, tidied(cells));
    }

    private static List<String> tidied(List<String> cells) {
        for (int cell = 0; cell < cells.size(); cell++) {
            if (!Text.tidy(cells.get(cell)).equals(cells.get(cell))) {
                return cells.stream().map(Text::tidy).toList();
            }
        }
        return cells;
    }

    public FileRow at(long place) {
        return new FileRow(place, cells, numbers, element, syntax, texts);
    }

    public int size() {
        return cells.size();
    }

    /** The cell as written, which is empty for a cell that the row lacks. */
    public String raw(int cell) {
        return cell < 0 || cell >= cells.size() ? "" : cells.get(cell);
    }

    public String text(int cell) {
        return cell < 0 || cell >= texts.size() ? "" : texts.get(cell);
    }

    public boolean isEmpty(int cell) {
        return text(cell).isEmpty();
    }

    /** The first cell from this one on that has text, or the row's size. */
    public int firstFilled(int from) {
        int cell = from;
        while (cell < size() && isEmpty(cell)) {
            cell++;
        }
        return Math.min(cell, size());
    }

    public boolean isBlank() {
        return firstFilled(0) == size();
    }
}
