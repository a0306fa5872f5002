package dev.firn.erase;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.intake.Progress;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.format.FileRow;
import dev.firn.intake.format.InputFile;
import dev.firn.intake.format.RecordShape;
import dev.firn.intake.format.RowCursor;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Warehouse;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Finds a person in the parts of staged files that never reached Bronze: unread columns, a ragged row's extra cells,
 * other sheets. Each file is fetched and searched here, since a query would put the value in the query history.
 */
final class StageSearch {
    /** A shorter value, such as 12, is in nearly every file as a day or a quantity. */
    private static final int SHORTEST = 4;

    private static final int CHUNK = 1 << 16;

    private final Warehouse warehouse;
    private final Person person;
    private final Pattern mention;
    private final String lowerCase;

    StageSearch(Warehouse warehouse, Person person) {
        this.warehouse = warehouse;
        this.person = person;
        this.mention = person.mention();
        this.lowerCase = person.value().toLowerCase(Locale.ROOT);
    }

    boolean isPossible() {
        return person.value().length() >= SHORTEST;
    }

    /** {@code isCsv}: whether it is known to be CSV in UTF-8, as a load's copy is. */
    boolean finds(String stagedPath, boolean isCsv) {
        if (!isPossible()) {
            return false;
        }
        try {
            Path folder = Files.createTempDirectory("firn-erase");
            try {
                warehouse.run("get %s %s"
                        .formatted(
                                Quoting.literal(stagedPath),
                                Quoting.literal("file://" + folder.toString().replace('\\', '/'))));
                for (Path file : files(folder)) {
                    if (isInBytes(file) || (!isCsv && isInRows(file))) {
                        return true;
                    }
                }
                return false;
            } finally {
                for (Path file : files(folder)) {
                    Files.delete(file);
                }
                Files.delete(folder);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException("Cannot search " + stagedPath, failure);
        }
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private boolean isInBytes(Path file) throws IOException {
        try (InputStream bytes = new BufferedInputStream(Files.newInputStream(file))) {
            bytes.mark(4);
            String magic = new String(bytes.readNBytes(4), ISO_8859_1);
            bytes.reset();
            if (!magic.equals("PK\u0003\u0004")) {
                return isIn(magic.startsWith("\u001f\u008b") ? new GZIPInputStream(bytes, CHUNK) : bytes);
            }
        }
        try (ZipFile workbook = new ZipFile(file.toFile())) {
            for (ZipEntry part : workbook.stream().toList()) {
                if (isIn(workbook.getInputStream(part))) {
                    return true;
                }
            }
            return false;
        }
    }

    /** Without its zero bytes, UTF-16 shows its ASCII, whether or not it has a byte-order mark. */
    private boolean isIn(InputStream bytes) throws IOException {
        try (Reader text = new InputStreamReader(bytes, UTF_8)) {
            char[] chunk = new char[CHUNK];
            String window = "";
            for (int read = text.read(chunk); read >= 0; read = text.read(chunk)) {
                window = window.substring(
                                Math.max(0, window.length() - person.value().length()))
                        + new String(chunk, 0, read).replace("\0", "");
                if (isIn(window)) {
                    return true;
                }
            }
            return false;
        }
    }

    /** Reading it as a load would undoes other encodings, escapes and Parquet's compression. */
    private boolean isInRows(Path file) throws IOException {
        try (RowCursor rows = InputFile.inspect(file, ReadOptions.DETECT, RecordShape.plain(""))
                .sources()
                .get(0)
                .open(List.of(), Progress.NONE)) {
            for (FileRow row = rows.next(); row != null; row = rows.next()) {
                if (row.texts().stream().anyMatch(this::isIn)) {
                    return true;
                }
            }
            return false;
        } catch (RefusedFileException readWithOptions) {
            return false;
        }
    }

    /** The plain search is much the quicker. */
    private boolean isIn(String text) {
        return text.toLowerCase(Locale.ROOT).contains(lowerCase)
                && mention.matcher(text).find();
    }
}
