package dev.firn.intake.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.firn.intake.Limits;
import dev.firn.intake.Progress;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.RefusedFileException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file whose format has been told from its first bytes. Its name says nothing. */
public final class InputFile {
    private static final int HEAD_BYTES = 8192;

    /** Not a header such as [Order ID], or a first value such as {3F2504E0-...}. */
    private static final Pattern JSON = Pattern.compile("\\s*(\\[\\s*]\\s*$|(\\[\\s*)?(null[\\s,]+)*+\\{\\s*[\"}])");

    private final Path path;
    private final BasicFileAttributes attributes;
    private final boolean gzip;
    private final @Nullable Decoding decoding;
    private final List<RowSource> sources;

    private InputFile(Path path, ReadOptions options, RecordShape shape) throws IOException {
        this.path = path;
        attributes = Files.readAttributes(path, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw refusal(
                    "unreadable-file",
                    "It is a pipe or a device, and a file has to be read more than once.",
                    "save the data to a file and load that.");
        }
        gzip = new String(head(false), ISO_8859_1).startsWith("\u001f\u008b");
        byte[] head = head(gzip);
        String magic = new String(head, ISO_8859_1);
        boolean zip = magic.startsWith("PK\u0003\u0004");
        if (zip || magic.startsWith("PAR1\u0015")) {
            if (gzip) {
                throw refusal("binary-file", "It is a workbook or Parquet inside gzip.", "unpack it first.");
            }
            decoding = null;
            sources = List.of(
                    zip
                            ? measured(new SheetRows(path, options.sheet()), Limits.EXPANSION)
                            : measured(ParquetFile.describe(path).asRows(shape), Limits.PACKED_EXPANSION));
        } else {
            decoding = new Decoding(path, gzip, head, options.encoding());
            String text = new String(head, decoding.charset()).replace("\ufeff", "");
            refuseWhatIsNoTable(magic, text);
            sources = JSON.matcher(text).lookingAt()
                    ? List.of(measured(
                            new NestedRows(path, new JsonRecords(path, decoding, shape.subject()), shape),
                            Limits.EXPANSION))
                    : DelimitedRows.candidates(path, decoding, text);
        }
        if (options.sheet() != null && !zip) {
            throw refusal("unknown-sheet", "It is no workbook, so it has no sheets.", "leave --sheet out.");
        }
    }

    /** Looks at the start of the file, and refuses what is no table. */
    public static InputFile inspect(Path path, ReadOptions options, RecordShape shape) {
        try {
            return new InputFile(path, options, shape);
        } catch (IOException failure) {
            throw RefusedFileException.unreadable(path, failure);
        }
    }

    /** Delimited text needs no measuring, since its rows are no longer than its bytes. */
    private RowSource measured(RowSource rows, int longRowTimes) {
        return new MeasuredRows(
                rows, path, size(), isPacked() ? Limits.PACKED_EXPANSION : Limits.EXPANSION, longRowTimes);
    }

    private byte[] head(boolean unpacked) throws IOException {
        try (InputStream bytes = FileBytes.open(path, unpacked, Progress.NONE)) {
            return bytes.readNBytes(HEAD_BYTES);
        }
    }

    private void refuseWhatIsNoTable(String magic, String text) {
        String start = text.stripLeading().toLowerCase(Locale.ROOT);
        boolean markup = Stream.of("<?xml", "<html", "<!doctype", "<table").anyMatch(start::startsWith);
        if (markup || magic.startsWith("\u00d0\u00cf\u0011\u00e0")) {
            throw SheetRows.unreadable(
                    path,
                    markup ? "It is an XML or HTML document." : "It is an .xls workbook, or one with a password.");
        }
        long controls = text.chars()
                .filter(character -> character < ' ' && !Character.isWhitespace(character) && character != 0x1b)
                .count();
        if (text.startsWith("%PDF-") || (controls > 2 && controls * 20 > text.length())) {
            throw refusal(
                    "binary-file",
                    "It holds binary data, or is UTF-16 without a byte-order mark.",
                    "export the table as CSV, JSON, Parquet or .xlsx. If it is text, name its encoding, as in --encoding utf-16le.");
        }
    }

    private RefusedFileException refusal(String id, String cause, String next) {
        return new RefusedFileException(path.toString(), id, cause, next);
    }

    public Path path() {
        return path;
    }

    public long size() {
        return attributes.size();
    }

    public boolean isGzip() {
        return gzip;
    }

    /** Whether compressing it would gain nothing. */
    public boolean isPacked() {
        return gzip || decoding == null;
    }

    /** The ways in which it may be read, likeliest first. Delimited text has one for each separator. */
    public List<RowSource> sources() {
        return sources;
    }

    /** The encoding that its text is in. It is settled once every row has been read. */
    public Charset encoding() {
        return decoding == null ? StandardCharsets.UTF_8 : decoding.effectiveCharset();
    }

    /** For text that is not UTF-8, the encoding and a value by which the user can judge it. */
    public Optional<String> encodingNote() {
        return decoding == null ? Optional.empty() : decoding.note();
    }

    /** Refuses a file that is no longer the one that was checked. */
    public void requireUnchanged() throws IOException {
        if (Files.size(path) != size() || !Files.getLastModifiedTime(path).equals(attributes.lastModifiedTime())) {
            throw refusal(
                    "file-changed",
                    "It changed while it was being read.",
                    "wait until whatever writes it has finished, then load it again.");
        }
    }
}
