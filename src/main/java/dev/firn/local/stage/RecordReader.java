package dev.firn.local.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the records and fields of a file by Snowflake's rules, which differ from DuckDB's on escapes, blank lines,
 * ragged rows and mixed line ends. Works on bytes and makes no object per record.
 */
final class RecordReader {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
    private static final byte[] REPLACEMENT = "\uFFFD".getBytes(UTF_8);
    private static final byte[] CR_LF = {'\r', '\n'};
    private static final int NONE = -2;

    private final Input input;
    private final byte[] fieldDelimiter;
    private final byte[] recordDelimiter;
    private final int enclosure;
    private final int enclosedEscape;
    private final int unenclosedEscape;
    private final boolean trims;
    private final boolean multiLine;
    private final boolean replacesInvalid;
    private final boolean skipsBlankLines;
    private final boolean[] needsALook = new boolean[256];
    private final StandardRecord record = new StandardRecord();

    private long nextLine = 1;
    private long line;
    private long start;
    private long number;
    private boolean blank;
    private @Nullable Fault fault;

    /** Reads UTF-8, and starts after the lines that the format skips. */
    RecordReader(InputStream stream, StagedFormat format) throws IOException {
        input = new Input(stream);
        fieldDelimiter = format.fieldDelimiter().getBytes(UTF_8);
        recordDelimiter = format.recordDelimiter().getBytes(UTF_8);
        enclosure = code(format.enclosure());
        enclosedEscape = code(format.enclosedEscape());
        unenclosedEscape = code(format.unenclosedEscape());
        trims = format.options().flag("TRIM_SPACE", false);
        multiLine = format.options().flag("MULTI_LINE", true);
        replacesInvalid = format.options().flag("REPLACE_INVALID_CHARACTERS", false);
        skipsBlankLines = format.options().flag("SKIP_BLANK_LINES", false);
        number = format.parsesHeader() ? -1 : 0;

        Arrays.fill(needsALook, 0x80, 0x100, true);
        String marks =
                String.join("", ",\"\r\n", format.enclosure(), format.enclosedEscape(), format.unenclosedEscape());
        for (byte[] text : List.of(marks.getBytes(UTF_8), fieldDelimiter, recordDelimiter)) {
            for (byte mark : text) {
                needsALook[mark & 0xFF] = true;
            }
        }
        if (format.options().flag("SKIP_BYTE_ORDER_MARK", true) && input.at(BYTE_ORDER_MARK)) {
            input.skip(BYTE_ORDER_MARK.length);
        }
        // SKIP_HEADER counts lines, whatever the record delimiter and the quotes.
        while (nextLine <= format.skippedLines() && input.peek(0) != Input.END) {
            nextLine += input.peek(0) == '\n' ? 1 : 0;
            input.skip(1);
        }
    }

    /** Moves to the next record, which {@link #record} then holds. */
    boolean next() throws IOException {
        while (skipsBlankLines && recordEnd() > 0) {
            endRecord();
        }
        if (input.peek(0) == Input.END) {
            return false;
        }
        number++;
        line = nextLine;
        start = input.offset();
        blank = recordEnd() > 0;
        fault = null;
        record.clear();
        readField();
        while (input.at(fieldDelimiter)) {
            input.skip(fieldDelimiter.length);
            readField();
        }
        endRecord();
        return true;
    }

    StandardRecord record() {
        return record;
    }

    /** From one; a parsed header is record zero. */
    /** The offset of the record's first byte. */
    long start() {
        return start;
    }

    /** The offset after its delimiter. */
    long end() {
        return input.offset();
    }

    long number() {
        return number;
    }

    long line() {
        return line;
    }

    boolean isBlank() {
        return blank;
    }

    @Nullable
    Fault fault() {
        return fault;
    }

    private void readField() throws IOException {
        record.startField();
        skipSpaces();
        boolean enclosed = input.peek(0) == enclosure;
        if (enclosed) {
            input.skip(1);
            readEnclosed();
        } else {
            readUnenclosed();
            if (trims) {
                record.trimField();
            }
        }
        record.endField(enclosed);
    }

    private void readUnenclosed() throws IOException {
        for (record.copy(input, needsALook); !atFieldEnd(); record.copy(input, needsALook)) {
            if (input.peek(0) == unenclosedEscape) {
                input.skip(1);
                boolean escapes = input.peek(0) == unenclosedEscape
                        || input.peek(0) == enclosure
                        || (atFieldEnd() && input.peek(0) != Input.END);
                if (!escapes) {
                    record.append(unenclosedEscape);
                    continue;
                }
            }
            takeCharacter();
        }
    }

    private void readEnclosed() throws IOException {
        while (true) {
            record.copy(input, needsALook);
            int next = input.peek(0);
            if (next == Input.END || (!multiLine && recordEnd() > 0)) {
                fail(
                        100_067,
                        "matching enclosing character '" + (char) enclosure + "' not found before end of "
                                + (next == Input.END ? "file" : "record"));
                return;
            }
            boolean doubled = next == enclosure && input.peek(1) == enclosure;
            boolean escaped = next == enclosedEscape
                    && next != enclosure
                    && (input.peek(1) == enclosure || input.peek(1) == enclosedEscape);
            if (doubled || escaped) {
                input.skip(1);
            } else if (next == enclosure) {
                input.skip(1);
                closeEnclosed();
                return;
            }
            takeCharacter();
        }
    }

    private void closeEnclosed() throws IOException {
        skipSpaces();
        if (!atFieldEnd()) {
            fail(
                    100_065,
                    "Found character '" + (char) input.peek(0) + "' instead of field delimiter '"
                            + new String(fieldDelimiter, UTF_8) + "'");
            readUnenclosed();
        }
    }

    private void takeCharacter() throws IOException {
        int length = input.characterLength();
        if (length == 0) {
            if (!replacesInvalid) {
                fail(100_069, "Invalid UTF8 detected in string: byte 0x%02X".formatted(input.peek(0)));
            }
            for (byte part : REPLACEMENT) {
                record.append(part);
            }
            input.skip(1);
        }
        for (int index = 0; index < length; index++) {
            nextLine += input.peek(0) == '\n' ? 1 : 0;
            record.append(input.peek(0));
            input.skip(1);
        }
    }

    private void skipSpaces() throws IOException {
        while (trims && StandardRecord.isSpace(input.peek(0)) && !atFieldEnd()) {
            input.skip(1);
        }
    }

    private boolean atFieldEnd() throws IOException {
        return input.at(fieldDelimiter) || recordEnd() > 0 || input.peek(0) == Input.END;
    }

    /** The length of the record delimiter that comes next, or zero. */
    private int recordEnd() throws IOException {
        if (input.at(recordDelimiter)) {
            return recordDelimiter.length;
        }
        return recordDelimiter.length == 1 && recordDelimiter[0] == '\n' && input.at(CR_LF) ? CR_LF.length : 0;
    }

    private void endRecord() throws IOException {
        input.skip(recordEnd());
        nextLine++;
    }

    private void fail(int code, String message) {
        if (fault == null) {
            fault = new Fault(code, message, number, line, input.offset() - start + 1, null);
        }
    }

    private static int code(String character) {
        return character.isEmpty() ? NONE : character.charAt(0);
    }
}
