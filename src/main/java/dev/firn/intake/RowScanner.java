package dev.firn.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Splits UTF-8 into rows and cells where they lie in its buffer, allocating nothing for a row.
 *
 * <p>CSV libraries either stop at a misplaced quote or mend it without a word. Here it has to spoil one row only, and
 * every liberty has to be reported, because a file goes up as it is only if COPY will split it in the same way.
 */
final class RowScanner implements Closeable {
    /** Room past the data for the line feed that ends every scan, and for readers that take eight bytes at a time. */
    private static final int SLACK = Long.BYTES;

    private static final int LF = 1;
    private static final int CRLF = 2;
    private static final int CR = 4;

    private final Path file;
    private final InputStream input;
    private final byte separator;
    private final Row row = new Row();
    private final CharsetDecoder decoder = UTF_8.newDecoder();
    private final CharBuffer decoded = CharBuffer.allocate(1024);

    private byte[] buffer = new byte[(1 << 16) + SLACK];
    private int position;
    private int limit;
    private boolean exhausted;
    private long nextLine = 1;
    private long openQuoteLine;
    private int lineEnds;

    /** Bytes that are not UTF-8. */
    static final class InvalidTextException extends CharacterCodingException {
        private static final long serialVersionUID = 1L;

        final long line;

        InvalidTextException(long line) {
            this.line = line;
        }
    }

    RowScanner(Path file, InputStream input, char separator) {
        this.file = file;
        this.input = input;
        this.separator = (byte) separator;
        buffer[0] = '\n';
    }

    /** The row that {@link #next} fills. */
    Row row() {
        return row;
    }

    /** Moves to the next row, blank ones included; false at the end. */
    boolean next() throws IOException {
        while (position < limit || !exhausted) {
            int start = position;
            if (scanRow()) {
                if (!row.printableAscii) {
                    requireUtf8(start);
                }
                nextLine += 1 + row.lineBreaks;
                return true;
            }
            refill();
        }
        return false;
    }

    /** Whether the rows so far all end in LF, or all in CRLF. */
    boolean hasRegularLineEnds() {
        return lineEnds <= CRLF;
    }

    /** False if the row may go on past the buffer. */
    private boolean scanRow() {
        row.reset(buffer, nextLine);
        openQuoteLine = 0;
        int at = position - 1;
        do {
            if (row.size() == Limits.COLUMNS) {
                throw beyondLimit("This row has more than " + Text.count(Limits.COLUMNS, "column"));
            }
            at = scanCell(at + 1);
            if (at + 1 >= limit && !exhausted) {
                return false;
            }
        } while (buffer[at] == separator);

        if (at < limit) {
            boolean both = buffer[at] == '\r' && at + 1 < limit && buffer[at + 1] == '\n';
            lineEnds |= both ? CRLF : buffer[at] == '\r' ? CR : LF;
            at += both ? 2 : 1;
        }
        position = at;
        return true;
    }

    /** Adds the cell that starts here, and returns where it ends. */
    private int scanCell(int start) {
        int open = afterSpaces(start);
        if (buffer[open] != '"') {
            int end = unquotedEnd(open);
            row.add(start, end, false);
            return end;
        }
        int breaksBefore = row.lineBreaks;
        int close = closingQuote(open);
        if (close == limit) {
            openQuoteLine = nextLine + breaksBefore;
            if (exhausted) {
                throw unclosedQuote(openQuoteLine);
            }
            return limit;
        }
        int end = afterSpaces(close + 1);
        if (endsCell(buffer[end])) {
            row.strictQuotes &= open == start && end == close + 1;
            row.add(open + 1, close, true);
            return end;
        }
        if (row.lineBreaks > breaksBefore) {
            throw unclosedQuote(nextLine + breaksBefore);
        }
        // Text such as "Big" mug means what it says, unless its quotes leave in doubt where the cell ends.
        end = unquotedEnd(open);
        row.brokenQuotes |= end < close || buffer[end - 1] == '"';
        row.add(start, end, false);
        return end;
    }

    private int afterSpaces(int from) {
        int at = from;
        while (buffer[at] == ' ') {
            at++;
        }
        return at;
    }

    private boolean endsCell(byte value) {
        return value == separator || value == '\n' || value == '\r';
    }

    private int unquotedEnd(int from) {
        byte[] bytes = buffer;
        byte stop = separator;
        for (int at = from; ; at++) {
            byte value = bytes[at];
            if (value > '"' && value != stop) {
                continue;
            }
            if (endsCell(value)) {
                return at;
            }
            row.strictQuotes &= value != '"';
            row.printableAscii &= value >= ' ';
        }
    }

    private int closingQuote(int open) {
        for (int at = open + 1; at < limit; at++) {
            byte value = buffer[at];
            if (value == '"') {
                if (buffer[at + 1] != '"') {
                    return at;
                }
                at++;
            } else if (value < ' ') {
                row.printableAscii = false;
                row.lineBreaks += value == '\r' || (value == '\n' && buffer[at - 1] != '\r') ? 1 : 0;
            }
        }
        return limit;
    }

    private void refill() throws IOException {
        int capacity = buffer.length - SLACK;
        if (limit - position == capacity) {
            if (capacity >= Limits.ROW_BYTES) {
                throw openQuoteLine > 0
                        ? beyondLimit("A quote on line " + openQuoteLine + " is unclosed, or its field is over 1 MiB")
                        : beyondLimit("This row is longer than 1 MiB");
            }
            buffer = Arrays.copyOf(buffer, 2 * capacity + SLACK);
        }
        System.arraycopy(buffer, position, buffer, 0, limit - position);
        limit -= position;
        position = 0;
        int room = buffer.length - SLACK - limit;
        int read = input.readNBytes(buffer, limit, room);
        exhausted = read < room;
        limit += read;
        buffer[limit] = '\n';
    }

    private void requireUtf8(int start) throws InvalidTextException {
        ByteBuffer bytes = ByteBuffer.wrap(buffer, start, position - start);
        while (bytes.hasRemaining()) {
            if (decoder.reset().decode(bytes, decoded.clear(), true).isError()) {
                throw new InvalidTextException(nextLine);
            }
        }
    }

    private RefusedFileException unclosedQuote(long line) {
        return new RefusedFileException(
                file,
                line,
                "unclosed-quote",
                "A quote opens on this line and is not closed, so the rows after it cannot be told apart.",
                "close or remove it; inside a quoted value a quote is written twice. If this is the last line, the"
                        + " file may have been cut short.");
    }

    private RefusedFileException beyondLimit(String cause) {
        return new RefusedFileException(
                file,
                nextLine,
                "beyond-limit",
                cause + ", which is the limit.",
                "check the file's quotes and line ends, or export it without the columns that you do not need.");
    }

    @Override
    public void close() throws IOException {
        input.close();
    }
}
