package dev.firn.intake;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.firn.intake.Findings.Kind;
import dev.firn.intake.ReadOptions.DateOrder;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.Table.Field;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file again as the CSV that SQL reads: its fields in the feed's order, then each row's line in the original
 * and the fault, if any, that SQL could not see for itself.
 */
final class Converter {
    /** From this many digits on, a spreadsheet shows a number with an exponent and saves it without its last digits. */
    private static final int SHORTENED_DIGITS = 12;

    final Findings findings = new Findings();

    private final Table table;
    private final DecimalMark mark;
    private final DateOrder order;
    private final ZoneId zone;
    private final boolean utc;
    private String fault = "";

    /** A convention is null where no value depends on it. */
    Converter(Table table, @Nullable DecimalMark mark, @Nullable DateOrder order, ZoneId zone) {
        this.table = table;
        this.mark = Objects.requireNonNullElse(mark, DecimalMark.POINT);
        this.order = Objects.requireNonNullElse(order, DateOrder.DMY);
        this.zone = zone;
        utc = zone.equals(ZoneOffset.UTC);
    }

    /** Returns the number of rows written. */
    long convert(Path target, Progress progress) throws IOException {
        List<String> cells =
                new ArrayList<>(table.fields.stream().map(Field::name).toList());
        cells.addAll(List.of("source_row", "load_fault"));
        long rows = 0;
        try (RowScanner scanner = table.layout.open(table.source, progress);
                CsvWriter writer =
                        CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(target)) {
            writer.writeRecord(cells);
            while (scanner.next()) {
                if (convertRow(scanner.row(), cells)) {
                    writer.writeRecord(cells);
                    rows++;
                }
            }
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
        return rows;
    }

    private boolean convertRow(Row row, List<String> cells) {
        Table.Shape shape = table.shapeOf(row);
        fault = switch (shape) {
            case RECORD -> "";
            case BLANK -> note(row, Kind.BLANK_ROW, "");
            case RAGGED -> note(row, Kind.RAGGED, "ragged_row");
            case TOTALS -> note(row, Kind.TOTALS, "totals_row");
            case HEADER -> note(row, Kind.HEADER, "invalid_" + table.feed.key());
        };
        if (row.lineBreaks > 0) {
            findings.of(Kind.MULTILINE).add(row);
        }
        boolean deletion = table.isDeletion(row);
        cells.clear();
        for (Field field : table.fields) {
            boolean read = shape == Table.Shape.RECORD && (!deletion || table.isReadByDeletion(field));
            cells.add(read ? convertCell(row, field) : row.text(field.cell()));
        }
        cells.add(Long.toString(row.line));
        cells.add(fault);
        return shape != Table.Shape.BLANK;
    }

    private String note(Row row, Kind kind, String reason) {
        findings.of(kind).add(row);
        return reason;
    }

    private String convertCell(Row row, Field field) {
        int cell = field.cell();
        String text = row.text(cell);
        if (!row.isTidy(cell)) {
            findings.of(Kind.TIDIED).add(row, cell);
        }
        if (Text.isAbsent(text)) {
            return text;
        }
        return switch (field.kind()) {
            case TEXT -> {
                findings.addIfLookAlike(row, cell);
                yield text;
            }
            case BOOLEAN -> counted(Kind.BOOLEAN, row, cell, text, truth(row, cell, text));
            case WHOLE, MONEY -> counted(Kind.NUMBER, row, cell, text, number(row, field, text));
            case TIMESTAMP -> counted(Kind.TIME, row, cell, text, time(row, field, text));
        };
    }

    /** An unreadable value is passed on as it stands, for the reject to show. */
    private String counted(Kind kind, Row row, int cell, String text, @Nullable String converted) {
        if (!text.equals(converted)) {
            findings.of(converted == null ? Kind.UNREADABLE : kind).add(row, cell);
        }
        return converted == null ? text : converted;
    }

    private static @Nullable String truth(Row row, int cell, String text) {
        return PlainForms.isBoolean(row, cell) ? text : Objects.toString(PlainForms.truth(text), null);
    }

    private @Nullable String number(Row row, Field field, String text) {
        int cell = field.cell();
        boolean money = field.kind() == Feed.Kind.MONEY;
        int scale = PlainForms.numberScale(row.bytes(), row.start(cell), row.end(cell));
        if (scale == 0 || (money && mark == DecimalMark.POINT && (scale == 1 || scale == 2))) {
            return text;
        }
        WrittenNumber written = WrittenNumber.parse(text, field.kind());
        if (written == null) {
            return null;
        }
        BigDecimal value = written.under(mark);
        if (value == null || (table.isKey(field) && hasLostDigits(value))) {
            return misfit(field);
        }
        if (value.scale() > (money ? 2 : 0) && value.stripTrailingZeros().scale() > (money ? 2 : 0)) {
            if (!money) {
                return null;
            }
            findings.of(Kind.ROUNDED).add(row, cell);
        }
        return value.toPlainString();
    }

    private static boolean hasLostDigits(BigDecimal key) {
        return key.scale() < 0 && key.precision() - key.scale() >= SHORTENED_DIGITS;
    }

    private @Nullable String time(Row row, Field field, String text) {
        int cell = field.cell();
        if (utc && PlainForms.isTime(row.bytes(), row.start(cell), row.end(cell))) {
            return text;
        }
        WrittenTime written = WrittenTime.parse(text);
        LocalDate date = written == null ? null : written.under(order);
        if (written == null || date == null) {
            return null;
        }
        if (written.time() == null) {
            // A bare date names a day, not an instant, so no zone moves it.
            return date.toString();
        }
        LocalDateTime local = date.atTime(written.time());
        List<ZoneOffset> offsets =
                written.offset() == null ? zone.getRules().getValidOffsets(local) : List.of(written.offset());
        if (offsets.isEmpty()) {
            return misfit(field);
        }
        if (offsets.size() > 1) {
            findings.of(Kind.REPEATED_HOUR).add(row, cell);
        }
        if (!local.equals(local.truncatedTo(ChronoUnit.MICROS))) {
            findings.of(Kind.CUT).add(row, cell);
        }
        LocalDateTime instant =
                local.minusSeconds(offsets.get(0).getTotalSeconds()).truncatedTo(ChronoUnit.MICROS);
        String clock = instant.toLocalTime().toString();
        return instant.toLocalDate() + " " + clock + (clock.length() == "hh:mm".length() ? ":00" : "");
    }

    /** A value that is wrong for this file, although SQL might take it: the row is marked. */
    private @Nullable String misfit(Field field) {
        fault = fault.isEmpty() ? "invalid_" + field.name() : fault;
        return null;
    }
}
