package dev.firn.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.firn.intake.Feed.Column;
import dev.firn.intake.Feed.Kind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * What the warehouse would make of a file. The upload is split by an independent, strict CSV parser, and its values
 * are read only in the plain forms that SQL accepts.
 *
 * @param rows each with its values in the feed's order between bars, a question mark before one that SQL would
 *     reject, and any fault after an exclamation mark
 */
record Reading(Upload upload, String fingerprint, List<String> rows, List<Long> lines, List<String> notes) {
    static final Feed ORDERS = new Feed(
            "orders",
            List.of(
                    new Column("order_id", Kind.WHOLE, true, List.of()),
                    new Column("ordered_at", Kind.TIMESTAMP, true, List.of("order_date")),
                    new Column("order_date", Kind.TIMESTAMP, false, List.of()),
                    new Column("quantity", Kind.WHOLE, false, List.of()),
                    new Column("unit_price", Kind.MONEY, false, List.of()),
                    new Column("amount", Kind.MONEY, true, List.of("quantity", "unit_price")),
                    new Column("sku", Kind.TEXT, false, List.of()),
                    new Column("updated_at", Kind.TIMESTAMP, false, List.of()),
                    new Column("is_deleted", Kind.BOOLEAN, false, List.of())),
            "order_id",
            "updated_at",
            "is_deleted");

    static Reading of(Path folder, String text) {
        return of(folder, text, ReadOptions.DETECT);
    }

    static Reading of(Path folder, String text, ReadOptions options) {
        return of(folder, text.getBytes(UTF_8), options);
    }

    static Reading of(Path folder, byte[] content, ReadOptions options) {
        return of(ORDERS, folder, content, options);
    }

    static Reading of(Feed feed, Path folder, byte[] content, ReadOptions options) {
        try {
            Path file = Files.write(folder.resolve("orders.csv"), content);
            CheckedFile checked = new Intake(feed, options, Progress.NONE)
                    .check(List.of(file))
                    .get(0);
            Upload upload = checked.prepare(folder.resolve("converted"));
            Reading reading = new Reading(
                    upload,
                    checked.fingerprint(),
                    new ArrayList<>(),
                    new ArrayList<>(),
                    new ArrayList<>(checked.columnNotes()));
            reading.notes.addAll(upload.notes());
            reading.copy(feed);
            return reading;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void copy(Feed feed) throws IOException {
        try (InputStream file = Files.newInputStream(upload.file());
                InputStream bytes = upload.gzip() ? new GZIPInputStream(file) : file;
                CsvReader<CsvRecord> csv = CsvReader.builder()
                        .skipEmptyLines(false)
                        .ofCsvRecord(new InputStreamReader(bytes, UTF_8.newDecoder()))) {
            csv.stream().skip(1).forEach(record -> add(feed, record));
        }
    }

    private void add(Feed feed, CsvRecord record) {
        List<String> values = feed.columns().stream()
                .filter(column -> upload.positions().containsKey(column.name()))
                .map(column ->
                        value(column.kind(), record.getField(upload.positions().get(column.name()) - 1)))
                .toList();
        String fault = upload.converted() ? record.getField(upload.faultPosition() - 1) : "";
        rows.add(String.join("|", values) + (fault.isEmpty() ? "" : " !" + fault));
        lines.add(upload.converted() ? Long.parseLong(record.getField(upload.linePosition() - 1)) : rows.size() + 1);
    }

    private static String value(Kind kind, String text) {
        if (text.isEmpty() || text.equalsIgnoreCase("null")) {
            return "";
        }
        return switch (kind) {
            case TEXT -> text;
            case WHOLE, MONEY ->
                text.matches(kind == Kind.WHOLE ? "[-+]?[0-9]+([.]0+)?" : "[-+]?[0-9]+([.][0-9]+)?")
                        ? new BigDecimal(text).stripTrailingZeros().toPlainString()
                        : "?" + text;
            case BOOLEAN ->
                text.matches("(?i)true|yes|1") ? "true" : text.matches("(?i)false|no|0") ? "false" : "?" + text;
            case TIMESTAMP -> time(text);
        };
    }

    private static String time(String text) {
        String iso = text.length() == "yyyy-mm-dd".length() ? text + "T00:00" : text.replace(' ', 'T');
        try {
            LocalDateTime utc = iso.matches(".*T.*[-+Z].*")
                    ? LocalDateTime.ofInstant(OffsetDateTime.parse(iso).toInstant(), ZoneOffset.UTC)
                    : LocalDateTime.parse(iso);
            return utc.toString().replaceFirst("T00:00$", "");
        } catch (DateTimeParseException unreadable) {
            return "?" + text;
        }
    }

    static byte[] gzip(byte[] content) {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream output = new GZIPOutputStream(packed)) {
            output.write(content);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return packed.toByteArray();
    }
}
