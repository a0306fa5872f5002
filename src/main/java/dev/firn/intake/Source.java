package dev.firn.intake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file of text, and how to get UTF-8 out of it.
 *
 * @param assumed whether the encoding is only the first one to try, since neither the file nor the user stated one
 * @param markBytes the length of the byte-order mark
 */
record Source(Path file, long size, FileTime modified, boolean gzip, Charset encoding, boolean assumed, int markBytes) {
    private static final int HEAD_BYTES = 8192;

    /** Looks at the start of the file, and refuses what is no text. */
    static Source inspect(Path file, @Nullable Charset declared) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new RefusedFileException(
                    file.toString(),
                    "unreadable-file",
                    "It is a pipe or a device, and a file has to be read more than once.",
                    "save the data to a file and load that.");
        }
        boolean gzip = head(file, false).startsWith("\u001f\u008b");
        String head = head(file, gzip);
        refuseWorkbook(file, head);

        Encodings.Mark mark = Encodings.byteOrderMark(head);
        Charset stated = mark != null ? mark.encoding() : declared != null ? declared : Encodings.unmarkedUtf16(head);
        Charset encoding = stated == null ? UTF_8 : stated;
        refuseBinary(file, new String(head.getBytes(ISO_8859_1), encoding));
        return new Source(
                file,
                attributes.size(),
                attributes.lastModifiedTime(),
                gzip,
                encoding,
                stated == null,
                mark == null ? 0 : mark.bytes().length());
    }

    /** The first bytes, one to a character. */
    private static String head(Path file, boolean gzip) throws IOException {
        try (InputStream bytes = FileBytes.open(file, gzip, Progress.NONE)) {
            return new String(bytes.readNBytes(HEAD_BYTES), ISO_8859_1);
        }
    }

    private static void refuseWorkbook(Path file, String head) {
        String start = head.stripLeading().toLowerCase(Locale.ROOT);
        boolean markup = Stream.of("<?xml", "<html", "<!doctype", "<table").anyMatch(start::startsWith);
        if (markup || head.startsWith("PK\u0003\u0004") || head.startsWith("\u00d0\u00cf\u0011\u00e0")) {
            throw new RefusedFileException(
                    file.toString(),
                    "workbook",
                    "It is a workbook, or another " + (markup ? "XML or HTML document" : "archive") + ", not CSV.",
                    "in Excel choose File > Save As > CSV UTF-8; in Google Sheets, File > Download > Comma-separated"
                            + " values. Unpack a zip archive first.");
        }
    }

    private static void refuseBinary(Path file, String head) {
        long controls = head.chars()
                .filter(character -> character < ' ' && !Character.isWhitespace(character) && character != 0x1b)
                .count();
        if (head.startsWith("%PDF-") || (controls > 2 && controls * 20 > head.length())) {
            throw new RefusedFileException(
                    file.toString(),
                    "binary-file",
                    "It holds binary data, not text.",
                    "export the table as CSV, plain or with gzip. If it is text, name its encoding with --encoding.");
        }
    }

    Source in(Charset other) {
        return new Source(file, size, modified, gzip, other, false, markBytes);
    }

    /** The text's bytes, in its own encoding. */
    InputStream bytes(Progress progress) throws IOException {
        InputStream bytes = FileBytes.open(file, gzip, progress);
        bytes.readNBytes(markBytes);
        return bytes;
    }

    RowScanner rows(char separator, Progress progress) throws IOException {
        InputStream bytes = bytes(progress);
        return new RowScanner(file, encoding.equals(UTF_8) ? bytes : new Transcoder(bytes, encoding), separator);
    }

    /** Refuses a file that is no longer the one that was checked. */
    void requireUnchanged() throws IOException {
        if (Files.size(file) != size || !Files.getLastModifiedTime(file).equals(modified)) {
            throw new RefusedFileException(
                    file.toString(),
                    "file-changed",
                    "It changed while it was being read.",
                    "wait until whatever writes it has finished, then load it again.");
        }
    }
}
