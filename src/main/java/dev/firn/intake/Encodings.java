package dev.firn.intake;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells which encoding a file is in, or that it cannot be told. */
final class Encodings {
    /** Western words seldom have this many accented letters in a row; words in other scripts nearly always do. */
    private static final int FOREIGN_RUN = 4;

    private static final List<Mark> MARKS = List.of(
            new Mark("\u00ef\u00bb\u00bf", UTF_8),
            new Mark("\u00ff\u00fe\0\0", Charset.forName("UTF-32LE")),
            new Mark("\0\0\u00fe\u00ff", Charset.forName("UTF-32BE")),
            new Mark("\u00ff\u00fe", UTF_16LE),
            new Mark("\u00fe\u00ff", UTF_16BE));

    /** A byte-order mark, one byte to a character. */
    record Mark(String bytes, Charset encoding) {}

    private Encodings() {}

    static @Nullable Mark byteOrderMark(String head) {
        return MARKS.stream()
                .filter(mark -> head.startsWith(mark.bytes()))
                .findFirst()
                .orElse(null);
    }

    /** In UTF-16 every other byte of a digit or a separator is zero. */
    static @Nullable Charset unmarkedUtf16(String head) {
        int[] zeros = new int[2];
        for (int index = 0; index < head.length(); index++) {
            zeros[index % 2] += head.charAt(index) == 0 ? 1 : 0;
        }
        if (Math.abs(zeros[0] - zeros[1]) * 4 <= head.length()) {
            return null;
        }
        return zeros[0] > zeros[1] ? UTF_16BE : UTF_16LE;
    }

    /**
     * The encoding of a file that turned out not to be UTF-8. Any bytes can be read as Windows-1252, so it is taken
     * only if no part of the file is UTF-8 or looks like another script.
     */
    static Charset westernOrRefuse(Source source, long firstInvalidLine) throws IOException {
        byte[] buffer = new byte[1 << 16];
        long line = 1;
        int previous = 0;
        int run = 0;
        int owed = 0;
        try (InputStream bytes = source.bytes(Progress.NONE)) {
            for (int read = bytes.read(buffer); read >= 0; read = bytes.read(buffer)) {
                for (int index = 0; index < read; index++) {
                    int value = buffer[index] & 0xff;
                    line += value == '\r' || (value == '\n' && previous != '\r') ? 1 : 0;
                    previous = value;
                    run = value < 0x80 || value == 0xa0 ? 0 : run + 1;
                    boolean continuation = (value & 0xc0) == 0x80;
                    if (continuation && owed == 1) {
                        throw unclear(
                                source, firstInvalidLine, "This line is not UTF-8, but part of line " + line + " is.");
                    }
                    if (run >= FOREIGN_RUN) {
                        throw unclear(source, line, "This line is not UTF-8, and does not look like Windows-1252.");
                    }
                    owed = continuation ? Math.max(owed - 1, 0) : continuationsAfter(value);
                }
            }
        }
        return Charset.forName("windows-1252");
    }

    /**
     * Only for the UTF-8 of Latin letters, punctuation and emoji. Other lead bytes are everyday letters of
     * Windows-1252, which a closing quotation mark would turn into valid UTF-8 by chance.
     */
    private static int continuationsAfter(int lead) {
        return switch (lead) {
            case 0xc2, 0xc3, 0xc4, 0xc5 -> 1;
            case 0xe2, 0xef -> 2;
            case 0xf0 -> 3;
            default -> 0;
        };
    }

    static RefusedFileException unclear(Source source, long line, String cause) {
        return new RefusedFileException(
                source.file(),
                line,
                "unclear-encoding",
                cause,
                "save the file as UTF-8, or name its encoding, such as --encoding windows-1251 or --encoding"
                        + " shift_jis.");
    }
}
