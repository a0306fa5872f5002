package dev.firn.local.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** One record as RFC 4180 bytes, each field after a comma. A field is quoted only where it has to be. */
final class StandardRecord {
    static final int MAX_BYTES = 32 << 20;

    private byte[] bytes = new byte[4 * Input.WINDOW];
    private int[] ends = new int[64];
    private int length;
    private int fields;
    private int fieldStart;
    private boolean needsQuotes;
    private boolean anyLineBreak;

    static boolean isSpace(int character) {
        return character == ' ' || character == '\t';
    }

    void clear() {
        length = 0;
        fields = 0;
    }

    void startField() throws IOException {
        reserve(1);
        bytes[length++] = ',';
        fieldStart = length;
        needsQuotes = false;
    }

    /** Takes bytes from the input up to one that is marked, which commas, quotes and line breaks must be. */
    void copy(Input input, boolean[] marked) throws IOException {
        reserve(Input.WINDOW);
        length = input.copyUntil(marked, bytes, length);
    }

    void append(int part) throws IOException {
        reserve(1);
        bytes[length++] = (byte) part;
        anyLineBreak |= part == '\r' || part == '\n';
        needsQuotes |= part == '\r' || part == '\n' || part == ',' || part == '"';
    }

    void trimField() {
        while (length > fieldStart && isSpace(bytes[length - 1])) {
            length--;
        }
    }

    /** An empty field keeps its quotes, which tell the empty string from NULL. */
    void endField(boolean enclosed) throws IOException {
        if (needsQuotes || (enclosed && length == fieldStart)) {
            quoteField();
        }
        if (fields == ends.length) {
            ends = Arrays.copyOf(ends, 2 * fields);
        }
        ends[fields++] = length;
    }

    int fields() {
        return fields;
    }

    int length() {
        return length;
    }

    /** Whether this record or an earlier one had a line break inside a field. */
    boolean sawLineBreak() {
        return anyLineBreak;
    }

    String text(int field) {
        int from = (field == 0 ? 0 : ends[field - 1]) + 1;
        String text = new String(bytes, from, ends[field] - from, UTF_8);
        return text.startsWith("\"") ? text.substring(1, text.length() - 1).replace("\"\"", "\"") : text;
    }

    /** Writes exactly {@code width} fields, dropping or adding some at the end. */
    void writeTo(ByteBuffer target, int width) {
        target.put(bytes, 0, width == 0 ? 0 : ends[Math.min(width, fields) - 1]);
        for (int field = fields; field < width; field++) {
            target.put((byte) ',');
        }
    }

    private void quoteField() throws IOException {
        byte[] content = Arrays.copyOfRange(bytes, fieldStart, length);
        length = fieldStart;
        append('"');
        for (byte part : content) {
            append(part);
            if (part == '"') {
                append(part);
            }
        }
        append('"');
    }

    private void reserve(int more) throws IOException {
        if (length + more > bytes.length) {
            if (length > MAX_BYTES / 2) {
                throw new UnreadableFileException(
                        "A record is over " + (MAX_BYTES >> 21) + " MB long. Is a quote left open?");
            }
            bytes = Arrays.copyOf(bytes, 2 * bytes.length);
        }
    }
}
