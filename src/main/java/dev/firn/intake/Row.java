package dev.firn.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.IntStream;

/** A view of the scanner's current row, valid until it moves on. */
final class Row {
    private final int[] starts = new int[Limits.COLUMNS];
    private final int[] ends = new int[Limits.COLUMNS];
    private final boolean[] quoted = new boolean[Limits.COLUMNS];
    private byte[] bytes = new byte[0];
    private int size;

    /** The line of the file on which the row starts. */
    long line;

    int lineBreaks;
    boolean printableAscii;

    /** Whether quotes stand only where RFC 4180 puts them. */
    boolean strictQuotes;

    /** Whether quotes leave in doubt where a cell ends. */
    boolean brokenQuotes;

    void reset(byte[] buffer, long firstLine) {
        bytes = buffer;
        size = 0;
        line = firstLine;
        lineBreaks = 0;
        printableAscii = true;
        strictQuotes = true;
        brokenQuotes = false;
    }

    void add(int start, int end, boolean inQuotes) {
        starts[size] = start;
        ends[size] = end;
        quoted[size++] = inQuotes;
    }

    int size() {
        return size;
    }

    byte[] bytes() {
        return bytes;
    }

    int start(int cell) {
        return starts[cell];
    }

    int end(int cell) {
        return ends[cell];
    }

    /** The cell as written, without its quoting. */
    String raw(int cell) {
        String text = new String(bytes, starts[cell], ends[cell] - starts[cell], UTF_8);
        return quoted[cell] ? text.replace("\"\"", "\"") : text;
    }

    /** The cell's tidy text, which is empty for a cell that the row lacks. */
    String text(int cell) {
        return cell < 0 || cell >= size ? "" : Text.tidy(raw(cell));
    }

    List<String> texts() {
        return IntStream.range(0, size).mapToObj(this::text).toList();
    }

    /** Whether {@link #text} is the same as {@link #raw}. */
    boolean isTidy(int cell) {
        int start = starts[cell];
        int end = ends[cell];
        for (int at = start; !printableAscii && at < end; at++) {
            if (bytes[at] < ' ') {
                String raw = raw(cell);
                return Text.tidy(raw).equals(raw);
            }
        }
        return start == end || (bytes[start] != ' ' && bytes[end - 1] != ' ');
    }

    boolean isEmpty(int cell) {
        return starts[cell] == ends[cell]
                || (bytes[starts[cell]] <= ' ' && text(cell).isEmpty());
    }

    /** The first cell from this one on that has text, or the row's size. */
    int firstFilled(int from) {
        int cell = from;
        while (cell < size && isEmpty(cell)) {
            cell++;
        }
        return Math.min(cell, size);
    }

    boolean isBlank() {
        return firstFilled(0) == size;
    }

    /** Whether the cell is this lower-case ASCII word, in any case. */
    boolean is(int cell, String word) {
        return ends[cell] - starts[cell] == word.length() && startsWith(cell, word);
    }

    /** Whether the cell, after any spaces, starts with this lower-case ASCII text, in any case. */
    boolean startsWith(int cell, String prefix) {
        int at = starts[cell];
        while (at < ends[cell] && bytes[at] == ' ') {
            at++;
        }
        for (int index = 0; index < prefix.length(); index++, at++) {
            if (at == ends[cell] || Character.toLowerCase((char) bytes[at]) != prefix.charAt(index)) {
                return false;
            }
        }
        return true;
    }
}
