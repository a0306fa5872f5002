package dev.firn.local.stage;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Context;
import dev.firn.local.store.Duck;
import dev.firn.sql.DataType;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a staged file, which leaves its sound records in a scratch file of standard CSV for DuckDB to load.
 *
 * <p>Each record there starts with its number. An empty field is NULL unless it was enclosed.
 */
final class Scan {
    /** The DuckDB column with the record's number; the fields are {@code f1}, {@code f2} and so on. */
    static final String NUMBER = "record_number";

    /** How many faults of one file are kept for VALIDATION_MODE. */
    static final int MAX_LISTED = 10_000;

    private static final int BUFFER_BYTES = 1 << 20;
    private static final int NUMBER_BYTES = 20;

    private final FileInStage file;
    private final StagedFormat format;
    private final Shape shape;
    private final Path scratch;
    private final List<String> header = new ArrayList<>();
    private final List<Fault> listed = new ArrayList<>();

    /** For documents, the line on which each sound one starts. */
    private final Map<Long, Long> lines = new HashMap<>();

    private ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);

    private int width;
    private int expected;
    private long records;
    private long faults;
    private int longest;
    private boolean lineBreaks;
    private boolean unreadable;
    private @Nullable Fault firstFault;

    /**
     * What a COPY asks of the records.
     *
     * @param width how many fields it reads; with a parsed header, those that the header names
     * @param tableColumns how many fields each record must have, or zero if that is left to the file
     * @param ragged whether the records of one file may differ in length
     */
    record Shape(int width, int tableColumns, boolean ragged) {}

    Scan(Context context, FileInStage file, StagedFormat format, Shape shape, Path scratch) {
        this.file = file;
        this.format = format;
        this.shape = shape;
        this.scratch = scratch;
        this.width = shape.width();
        this.expected = shape.tableColumns();
        try {
            if (format.holdsDocuments()) {
                copyDocuments(context);
            } else {
                try (FileChannel out = FileChannel.open(scratch, CREATE_NEW, WRITE);
                        InputStream in = file.open(format)) {
                    copy(new RecordReader(in, format), out);
                }
            }
        } catch (UnreadableFileException | ZipException | EOFException damaged) {
            unreadable = true;
            faults++;
            String reason = damaged instanceof UnreadableFileException
                    ? String.valueOf(damaged.getMessage())
                    : "Invalid data encountered during decompression for file: '" + file.name() + "'";
            firstFault = new Fault(100_076, reason, records + 1, records + 1, 1, null);
            listed.add(firstFault);
        } catch (IOException | UncheckedIOException problem) {
            throw EngineException.storage(
                    "Cannot make a working copy of " + file.url() + ": " + problem.getMessage()
                            + ". Check that the disk has room, then repeat the command.",
                    problem);
        }
    }

    private void copyDocuments(Context context) throws IOException {
        width = 1;
        try (Writer out = Files.newBufferedWriter(scratch)) {
            Documents documents = new Documents(format, new Documents.Sink() {
                @Override
                public void accept(String stored, long line) {
                    if (stored.length() > DataType.MAX_LENGTH) {
                        reject(
                                "Error parsing JSON: document is too large, max size " + DataType.MAX_LENGTH + " bytes",
                                line);
                        return;
                    }
                    if (++records != line) {
                        lines.put(records, line);
                    }
                    longest = Math.max(longest, 4 * stored.length() + NUMBER_BYTES);
                    try {
                        out.write(records + ",\"" + stored.replace("\"", "\"\"") + "\"\n");
                    } catch (IOException problem) {
                        throw new UncheckedIOException(problem);
                    }
                }

                @Override
                public void reject(String message, long line) {
                    note(new Fault(100_069, message, ++records, line, 1, null));
                }
            });
            if (format.type().equals("JSON")) {
                documents.readJson(file);
            } else {
                documents.readParquet(context, file, scratch.resolveSibling(scratch.getFileName() + ".parquet"));
            }
        }
    }

    private void note(Fault fault) {
        faults++;
        firstFault = firstFault == null ? fault : firstFault;
        if (listed.size() < MAX_LISTED) {
            listed.add(fault);
        }
    }

    /** The number of fields in a file's longest record. */
    static int widest(FileInStage file, StagedFormat format) {
        int widest = 1;
        try (InputStream in = file.open(format)) {
            RecordReader reader = new RecordReader(in, format);
            while (!format.holdsDocuments() && reader.next()) {
                widest = Math.max(widest, reader.record().fields());
            }
        } catch (IOException damaged) {
            // The scan that follows meets the same damage, and reports it.
        }
        return widest;
    }

    private void copy(RecordReader reader, FileChannel out) throws IOException {
        StandardRecord record = reader.record();
        if (format.parsesHeader() && reader.next()) {
            readHeader(reader);
        }
        while (!unreadable && reader.next()) {
            records++;
            Fault fault = faultOf(reader);
            if (fault != null) {
                note(fault);
                continue;
            }
            int size = NUMBER_BYTES + record.length() + width;
            longest = Math.max(longest, size);
            if (size > buffer.remaining()) {
                flush(out);
                buffer = size > buffer.capacity() ? ByteBuffer.allocate(size) : buffer;
            }
            buffer.put(Long.toString(records).getBytes(US_ASCII));
            record.writeTo(buffer, width);
            buffer.put((byte) '\n');
        }
        flush(out);
        lineBreaks = record.sawLineBreak();
    }

    private void readHeader(RecordReader reader) {
        width = reader.record().fields();
        IntStream.range(0, width).mapToObj(reader.record()::text).forEach(header::add);
        Optional.ofNullable(faultOf(reader)).ifPresent(this::note);
        unreadable = firstFault != null;
    }

    private @Nullable Fault faultOf(RecordReader reader) {
        int fields = reader.record().fields();
        if (reader.fault() != null) {
            return reader.fault();
        }
        if (reader.isBlank() && Math.max(width, expected) > 1) {
            return fault(reader, 100_068, "End of record reached while expected to parse column 2");
        }
        expected = expected == 0 ? fields : expected;
        if (shape.ragged() || fields == expected) {
            return null;
        }
        return fault(
                reader,
                100_080,
                "Number of columns in file (" + fields + ") does not match that of "
                        + (shape.tableColumns() > 0
                                ? "the corresponding table (" + expected
                                        + "), use file format option error_on_column_count_mismatch=false to ignore this error"
                                : "its first record (" + expected + ")"));
    }

    private static Fault fault(RecordReader reader, int code, String message) {
        return new Fault(code, message, reader.number(), reader.line(), 1, null);
    }

    private void flush(FileChannel out) throws IOException {
        for (buffer.flip(); buffer.hasRemaining(); ) {
            out.write(buffer);
        }
        buffer.clear();
    }

    /** The sound records, as a DuckDB relation. */
    String relation() {
        String fields = IntStream.rangeClosed(1, width)
                .mapToObj(field -> ", f" + field + ": 'VARCHAR'")
                .collect(Collectors.joining());
        // DuckDB splits a file among threads by guessing where records start, which line breaks in fields can fool.
        return """
                read_csv(%s, columns = {%s: 'BIGINT'%s}, auto_detect = false, header = false, delim = ',', quote = '"', \
                escape = '"', new_line = '\\n', allow_quoted_nulls = false, hive_partitioning = false, \
                max_line_size = %d, parallel = %b)""".formatted(
                        Duck.literal(scratch.toString()), NUMBER, fields, Math.max(longest, BUFFER_BYTES), !lineBreaks);
    }

    /** The line of each of some records, which are in order. This reads the file again. */
    List<Long> linesOf(List<Long> wanted) {
        if (format.holdsDocuments()) {
            return wanted.stream()
                    .map(record -> lines.getOrDefault(record, record))
                    .toList();
        }
        try (InputStream in = file.open(format)) {
            RecordReader reader = new RecordReader(in, format);
            List<Long> found = new ArrayList<>();
            boolean more = true;
            for (long record : wanted) {
                while (more && reader.number() < record) {
                    more = reader.next();
                }
                found.add(reader.line());
            }
            return found;
        } catch (IOException problem) {
            throw file.unreadable(problem);
        }
    }

    /** The first of the records that could not be read. */
    List<Fault> listed() {
        return listed;
    }

    List<String> header() {
        return header;
    }

    int width() {
        return width;
    }

    /** No field is longer than this. */
    int longest() {
        return longest;
    }

    long records() {
        return records;
    }

    long faults() {
        return faults;
    }

    /** Whether the file failed as a whole, so that none of it may be loaded. */
    boolean isUnreadable() {
        return unreadable;
    }

    @Nullable
    Fault firstFault() {
        return firstFault;
    }
}
