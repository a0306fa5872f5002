package dev.firn.intake.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.intake.format.FileRow.RowSyntax;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The rows below a header, for as long as each is one line of RFC 4180 with commas, as wide as the header and ending
 * like it. The cells are views of the file's bytes, so that a row which needs no closer look makes no object.
 */
public final class StandardRows implements Closeable {
    /** A longer line ends the reading. */
    private static final int BLOCK = 1 << 18;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final InputStream stream;
    private final boolean isUtf8;
    private final byte[] bytes = new byte[BLOCK + 2 + Long.BYTES];
    private final Cell[] cells;
    private int position;
    private int limit;

    /** Where the last whole line in the block ends. */
    private int end;

    private int endBytes;
    private long line = 1;
    private boolean isTidy;
    private boolean hasEnded;

    /** A cell of the current row, which is its text if the row {@linkplain #isTidy is tidy}. */
    public static final class Cell implements CharSequence {
        private final byte[] bytes;
        private int start;
        private int length;

        private Cell(byte[] bytes) {
            this.bytes = bytes;
        }

        /** From one to eight characters, the first in the lowest byte. */
        public long word(int index, int count) {
            return (long) WORDS.get(bytes, start + index) & (-1L >>> (Byte.SIZE * (Long.BYTES - count)));
        }

        @Override
        public int length() {
            return length;
        }

        @Override
        public char charAt(int index) {
            return (char) bytes[start + index];
        }

        @Override
        public CharSequence subSequence(int from, int to) {
            return toString().substring(from, to);
        }

        @Override
        public String toString() {
            return new String(bytes, start, length, ISO_8859_1);
        }
    }

    StandardRows(InputStream stream, boolean isUtf8, int width) {
        this.stream = stream;
        this.isUtf8 = isUtf8;
        cells = Stream.generate(() -> new Cell(bytes)).limit(width).toArray(Cell[]::new);
    }

    /** Moves to the next row. False at the end, and at a line that is not standard. */
    public boolean advance() throws IOException {
        if (position == end && !fill()) {
            return false;
        }
        if (endBytes == 0) {
            while (bytes[position] != '\n') {
                position++;
            }
            endBytes = position > 0 && bytes[position - 1] == '\r' ? 2 : 1;
            position++;
            return advance();
        }
        line++;
        isTidy = true;
        int at = position;
        for (int index = 0; index < cells.length && at >= 0; index++) {
            at = bytes[at] == '"' ? quoted(cells[index], at + 1) : bare(cells[index], at);
            if (at >= 0 && index < cells.length - 1) {
                at = bytes[at] == ',' ? at + 1 : -1;
            }
        }
        position = at + endBytes;
        return at >= 0 && bytes[at] == (endBytes == 2 ? '\r' : '\n') && bytes[position - 1] == '\n';
    }

    private boolean fill() throws IOException {
        int kept = limit - end;
        System.arraycopy(bytes, end, bytes, 0, kept);
        limit = kept + stream.readNBytes(bytes, kept, BLOCK - kept);
        hasEnded = limit == 0;
        if (limit > 0 && limit < BLOCK && bytes[limit - 1] != '\n') {
            if (endBytes == 2) {
                bytes[limit++] = '\r';
            }
            bytes[limit++] = '\n';
        }
        position = 0;
        for (end = limit; end > 0 && bytes[end - 1] != '\n'; ) {
            end--;
        }
        return end > 0;
    }

    /** Returns where the cell ends, or -1. */
    private int bare(Cell cell, int start) {
        for (int at = start; ; at++) {
            byte next = bytes[at];
            // Nearly every byte passes the first test.
            if (next > ',' && next <= '~') {
                continue;
            }
            if (next == ',' || next == '\n' || next == '\r') {
                take(cell, start, at);
                return at;
            }
            if (next == '"') {
                return -1;
            }
            isTidy &= next >= ' ' && next <= '~';
        }
    }

    private int quoted(Cell cell, int start) {
        for (int at = start; bytes[at] != '\n' && bytes[at] != '\r'; at++) {
            if (bytes[at] != '"') {
                isTidy &= bytes[at] >= ' ' && bytes[at] <= '~';
            } else if (bytes[at + 1] == '"') {
                isTidy = false;
                at++;
            } else {
                take(cell, start, at);
                return at + 1;
            }
        }
        return -1;
    }

    private void take(Cell cell, int start, int stop) {
        cell.start = start;
        cell.length = stop - start;
        isTidy &= start == stop || (bytes[start] != ' ' && bytes[stop - 1] != ' ');
    }

    /** Whether every row has been given. */
    public boolean hasEnded() {
        return hasEnded;
    }

    public long line() {
        return line;
    }

    /** Whether each cell is printable ASCII, with no quote in it and no space at an end. */
    public boolean isTidy() {
        return isTidy;
    }

    /** The same object serves for every row. */
    public Cell cell(int index) {
        return cells[index];
    }

    /** The row as any other reading gives it. Empty if its encoding is in doubt. */
    public Optional<FileRow> row() {
        List<String> texts = new ArrayList<>(cells.length);
        for (Cell cell : cells) {
            String text = new String(bytes, cell.start, cell.length, UTF_8);
            if (text.indexOf('\ufffd') >= 0
                    || text.indexOf('\uffff') >= 0
                    || (!isUtf8 && text.length() != cell.length)) {
                return Optional.empty();
            }
            texts.add(text.replace("\"\"", "\""));
        }
        return Optional.of(new FileRow(line, texts, FileRow.NO_NUMBERS, 0, RowSyntax.STANDARD));
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
