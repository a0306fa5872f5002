package dev.firn.local.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A quick pass over CSV on which Snowflake's rules and DuckDB's agree: each line is one record of RFC 4180 in valid
 * UTF-8, and all have as many fields and end alike. It stops at anything else, which is left to {@link RecordReader}.
 */
final class StandardLines {
    /** No longer line is standard. */
    static final int BLOCK = 1 << 18;

    private static final int IRREGULAR = -1;
    private static final int NUMBER_BYTES = 20;

    /** For each byte outside quotes: 1 for a comma, 0 for ordinary text, and -1 for one that needs a look. */
    private final byte[] kinds = new byte[256];

    private final byte[] bytes = new byte[BLOCK + 1];
    private final boolean encloses;
    private final boolean skipsMark;
    private final int escape;
    private long toSkip;
    private int lineFields;
    private int lineEnd;

    private long records;
    private int fields;
    private int longest;
    private int endBytes;

    // The next record's number, as digits at the end of this array, and then a comma.
    private final byte[] number = ("0".repeat(NUMBER_BYTES) + ",").getBytes(UTF_8);
    private int numberStart = NUMBER_BYTES - 1;
    private byte[] numbered = new byte[0];
    private int filled;

    StandardLines(StagedFormat format) {
        encloses = !format.enclosure().isEmpty();
        skipsMark = format.options().flag("SKIP_BYTE_ORDER_MARK", true);
        escape = format.unenclosedEscape().isEmpty() ? IRREGULAR : '\\';
        toSkip = format.skippedLines();
        Arrays.fill(kinds, 0x80, 0x100, (byte) -1);
        ("\"\r\n" + format.unenclosedEscape()).chars().forEach(mark -> kinds[mark] = -1);
        kinds[','] = 1;
    }

    static boolean suits(StagedFormat format) {
        return !format.holdsDocuments()
                && !format.parsesHeader()
                && !format.options().flag("TRIM_SPACE", false)
                && format.fieldDelimiter().equals(",")
                && format.recordDelimiter().equals("\n")
                && format.enclosure().matches("\"?")
                && format.enclosedEscape().isEmpty()
                && format.unenclosedEscape().matches("\\\\?");
    }

    /**
     * Whether the whole stream is standard, and has a record.
     *
     * @param copy if given, gets each record after its number and a comma, and with a line feed
     */
    boolean read(InputStream stream, @Nullable OutputStream copy) throws IOException {
        numbered = new byte[copy == null ? 0 : 2 * BLOCK];
        int limit = stream.readNBytes(bytes, 0, BLOCK);
        boolean hasMark = limit >= 3 && new String(bytes, 0, 3, UTF_8).equals("\uFEFF");
        if (hasMark && !skipsMark) {
            return false;
        }
        for (int start = hasMark ? 3 : 0; start < limit; start = 0) {
            boolean unended = limit < BLOCK && bytes[limit - 1] != '\n';
            if (unended) {
                if (bytes[limit - 1] == '\r') {
                    return false;
                }
                bytes[limit++] = '\n';
            }
            int end = limit;
            while (end > start && bytes[end - 1] != '\n') {
                end--;
            }
            if (end == start || !takeLines(start, end, unended, copy)) {
                return false;
            }
            System.arraycopy(bytes, end, bytes, 0, limit - end);
            limit = limit - end + stream.readNBytes(bytes, limit - end, BLOCK - (limit - end));
        }
        if (copy != null) {
            copy.write(numbered, 0, filled);
        }
        return records > 0;
    }

    private boolean takeLines(int from, int to, boolean unended, @Nullable OutputStream copy) throws IOException {
        for (int start = from, next; start < to; start = next) {
            next = readLine(start);
            if (next == IRREGULAR || lineEnd == start) {
                return false;
            }
            endBytes = endBytes == 0 ? next - lineEnd : endBytes;
            fields = fields == 0 ? lineFields : fields;
            if (lineFields != fields || (next - lineEnd != endBytes && !(unended && next == to))) {
                return false;
            }
            if (toSkip > 0) {
                toSkip--;
                continue;
            }
            records++;
            longest = Math.max(longest, lineEnd - start);
            if (copy != null) {
                write(start, copy);
            }
        }
        return true;
    }

    /** Counts a line's fields and finds its end. Returns where the next one starts. */
    private int readLine(int start) {
        int commas = 0;
        int at = start;
        while (at != IRREGULAR) {
            // Nearly every byte of a file goes through this loop and no other.
            for (int kind; (kind = kinds[bytes[at] & 0xFF]) >= 0; at++) {
                commas += kind;
            }
            int mark = bytes[at] & 0xFF;
            if (mark == '\n' || (mark == '\r' && bytes[at + 1] == '\n')) {
                lineFields = commas + 1;
                lineEnd = at;
                return at + (mark == '\n' ? 1 : 2);
            } else if (mark == '"') {
                at = encloses && (at == start || bytes[at - 1] == ',') ? afterEnclosed(at + 1) : IRREGULAR;
            } else {
                at = mark == '\r' || mark == escape ? IRREGULAR : afterCharacter(at);
            }
        }
        return IRREGULAR;
    }

    private int afterEnclosed(int from) {
        int at = from;
        while (at != IRREGULAR && bytes[at] != '\n' && bytes[at] != '\r') {
            if (bytes[at] != '"') {
                at = bytes[at] >= 0 ? at + 1 : afterCharacter(at);
            } else if (bytes[at + 1] == '"') {
                at += 2;
            } else {
                return bytes[at + 1] == ',' || bytes[at + 1] == '\n' || bytes[at + 1] == '\r' ? at + 1 : IRREGULAR;
            }
        }
        return IRREGULAR;
    }

    private int afterCharacter(int at) {
        int length = Input.characterLength(bytes, at, bytes.length);
        return length == 0 ? IRREGULAR : at + length;
    }

    private void write(int start, OutputStream copy) throws IOException {
        if (filled >= BLOCK - number.length) {
            copy.write(numbered, 0, filled);
            filled = 0;
        }
        int digit = NUMBER_BYTES - 1;
        while (number[digit] == '9') {
            number[digit--] = '0';
        }
        number[digit]++;
        numberStart = Math.min(numberStart, digit);
        System.arraycopy(number, numberStart, numbered, filled, number.length - numberStart);
        filled += number.length - numberStart;
        System.arraycopy(bytes, start, numbered, filled, lineEnd - start);
        filled += lineEnd - start;
        numbered[filled++] = '\n';
    }

    long records() {
        return records;
    }

    int fields() {
        return fields;
    }

    /** The longest record, in bytes. */
    int longest() {
        return longest;
    }

    boolean endsLinesInCrLf() {
        return endBytes == 2;
    }
}
