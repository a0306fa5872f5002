package dev.firn.intake.format;

import dev.firn.intake.Limits;
import java.io.IOException;
import java.io.Reader;

/**
 * Hands the CSV parser one line at a time, each ending in a line feed, and keeps the text of the current record. The
 * parser therefore never reads ahead, and a record that it gives up on spoils no other.
 */
final class LineFeeder extends Reader {
    private static final int LF = 1;
    private static final int CRLF = 2;
    private static final int CR = 4;

    private final Reader source;
    private final char[] buffer = new char[1 << 16];
    private final StringBuilder record = new StringBuilder();
    private int position;
    private int limit;
    private int lineEnds;
    private int lines;
    private boolean plain;
    private boolean ended;

    LineFeeder(Reader source) {
        this.source = source;
    }

    void startRecord() {
        record.setLength(0);
        lines = 0;
        plain = true;
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        if (isTooLong() || !fill()) {
            ended = isTooLong() || record.isEmpty() || record.charAt(record.length() - 1) == '\n';
            return ended ? -1 : endLine(target, offset);
        }
        int count = 0;
        while (count < length && fill()) {
            char next = buffer[position++];
            if (next == '\n' || next == '\r') {
                int kind = next == '\n' ? LF : fill() && buffer[position] == '\n' ? CRLF : CR;
                position += kind == CRLF ? 1 : 0;
                lineEnds |= kind;
                record.append(target, offset, count);
                return count + endLine(target, offset + count);
            }
            plain &= next != '"' && next < 0x80;
            target[offset + count++] = next;
        }
        record.append(target, offset, count);
        return count;
    }

    /** Takes in the rest of a line that the parser has given up on. */
    void finishLine() throws IOException {
        char[] ignored = new char[1024];
        while (record.charAt(record.length() - 1) != '\n' && !isTooLong()) {
            read(ignored, 0, ignored.length);
        }
    }

    private int endLine(char[] target, int offset) {
        target[offset] = '\n';
        record.append('\n');
        lines++;
        return 1;
    }

    private boolean fill() throws IOException {
        if (position == limit) {
            position = 0;
            limit = Math.max(source.read(buffer), 0);
        }
        return position < limit;
    }

    /** The record's text so far, with its line feed. */
    CharSequence record() {
        return record;
    }

    /** The lines of the record so far. */
    int lines() {
        return lines;
    }

    /** Whether the record is ASCII without a quote. */
    boolean isPlain() {
        return plain;
    }

    boolean isTooLong() {
        return record.length() > Limits.ROW_CHARACTERS;
    }

    /** Whether the parser asked for more than there is, which within a record it does only inside quotes. */
    boolean hasEnded() {
        return ended;
    }

    /** Whether the lines so far all end in LF, or all in CRLF. */
    boolean hasRegularLineEnds() {
        return lineEnds <= CRLF;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }
}
