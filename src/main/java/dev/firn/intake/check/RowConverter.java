package dev.firn.intake.check;

import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.ReadOptions.DateOrder;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.Statuses;
import dev.firn.intake.Text;
import dev.firn.intake.check.Remarks.Remark;
import dev.firn.intake.columns.BoundColumn;
import dev.firn.intake.columns.FeedTable;
import dev.firn.intake.columns.RowShape;
import dev.firn.intake.format.FileRow;
import dev.firn.intake.format.FileRow.RowSyntax;
import dev.firn.intake.value.Currencies;
import dev.firn.intake.value.PlainForms;
import dev.firn.intake.value.WrittenNumber;
import dev.firn.intake.value.WrittenTime;
import java.io.Closeable;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts a file's rows into the forms that SQL reads, and marks the faults that SQL could not see for itself. */
final class RowConverter implements Closeable {
    /** From this many digits on, a spreadsheet shows a number with an exponent and saves it without its last digits. */
    private static final int SHORTENED_DIGITS = 12;

    /** From this many digits on, a floating-point number may not be the one that was meant. */
    private static final int INEXACT_DIGITS = 16;

    private static final Pattern SHORTENED = Pattern.compile("[0-9](?:[.,][0-9]+)?E\\+[1-9][0-9]");
    private static final Pattern NO_CURRENCY = Pattern.compile("(?i)-+|n/a|none");

    private final FeedTable table;
    private final List<BoundColumn> columns;
    private final FileDialect dialect;
    private final DecimalMark mark;
    private final UnaryOperator<String> codeOf;
    private final Remarks remarks = new Remarks();
    private final SharedKeys sharedKeys;
    private final RejectForecast forecast;
    private final RepeatedTotals repeatedTotals;
    private final StatusWords statuses;
    private final SeenTimes times;
    private final String[] values;
    private final int currencyIndex;
    private long rows;
    private boolean changed;

    // Of the current row.
    private long line;
    private final BitSet unreadable = new BitSet();
    private String fault = "";
    private String currency = "";
    private boolean twoCurrencies;

    /** {@code codeOf} gives the code for a currency's code or sign. */
    RowConverter(FeedTable table, List<BoundColumn> columns, FileDialect dialect, UnaryOperator<String> codeOf) {
        this.table = table;
        this.columns = columns;
        this.dialect = dialect;
        this.codeOf = codeOf;
        mark = Objects.requireNonNullElse(dialect.mark(), DecimalMark.POINT);
        values = new String[columns.size()];
        currencyIndex = BoundColumn.indexOf(columns, ColumnRole.CURRENCY);
        sharedKeys = new SharedKeys(table, columns);
        repeatedTotals = new RepeatedTotals(table, columns);
        forecast = new RejectForecast(table, columns);
        statuses = new StatusWords(table, columns);
        times = new SeenTimes(columns);
    }

    /** Converts a row into {@link #values}. False for a blank or unwanted one, which is not loaded. */
    boolean convert(FileRow row, RowShape shape) throws IOException {
        line = row.line();
        currency = "";
        twoCurrencies = false;
        unreadable.clear();
        fault = switch (shape) {
            case RECORD -> "";
            case BLANK -> note(Remark.BLANK_ROW, "");
            case UNWANTED -> note(Remark.UNWANTED, "");
            case RAGGED -> note(Remark.RAGGED, "ragged_row");
            case TOTALS -> note(Remark.TOTALS, "totals_row");
            case HEADER -> note(Remark.HEADER, "invalid_" + table.feed().key());
        };
        if (shape == RowShape.BLANK || shape == RowShape.UNWANTED) {
            return false;
        }
        if (row.syntax() == RowSyntax.MULTILINE) {
            remarks.of(Remark.MULTILINE).add(line, "");
        }
        forecast.startRow(row, shape);
        boolean deletion = table.isDeletion(row);
        for (int index = 0; index < values.length; index++) {
            BoundColumn column = columns.get(index);
            boolean read =
                    shape == RowShape.RECORD && index != currencyIndex && (!deletion || table.isReadByDeletion(column));
            values[index] = read ? convertCell(row, column) : column.text(row);
        }
        if (currencyIndex >= 0 && shape == RowShape.RECORD && !deletion) {
            values[currencyIndex] = convertCell(row, columns.get(currencyIndex));
        }
        rows++;
        changed |= !fault.isEmpty();
        String statusClass = fault.isEmpty() && unreadable.isEmpty() && !deletion ? statuses.add(line, values) : "";
        boolean isRefund = statusClass.equals(Statuses.REFUNDED);
        forecast.endRow(values, deletion, isRefund || statusClass.equals(Statuses.CANCELLED));
        if (table.isLines() && !sharedKeys.hasKey(values)) {
            remarks.of(Remark.KEYLESS).add(line, "");
        } else if (fault.isEmpty()) {
            repeatedTotals.add(row, values);
            sharedKeys.add(row, values, deletion, isRefund);
            times.add(values);
        }
        return true;
    }

    /** The current row's, in the order of the columns. */
    void copyValuesTo(String[] cells) {
        System.arraycopy(values, 0, cells, 0, values.length);
    }

    boolean isReadable(int index) {
        return !unreadable.get(index);
    }

    String fault() {
        return fault;
    }

    /** Whether any row so far differs from the file's, or has a fault. */
    boolean hasChangedAnything() {
        return changed;
    }

    PassResult result() throws IOException {
        List<String> notes = remarks.notes();
        sharedKeys.note().ifPresent(notes::add);
        repeatedTotals.note().ifPresent(notes::add);
        statuses.note().ifPresent(notes::add);
        return new PassResult(
                rows,
                notes,
                times,
                statuses,
                sharedKeys.ambiguity().orElse(null),
                forecast.refusal().orElse(null));
    }

    private String note(Remark remark, String reason) {
        remarks.of(remark).add(line, "");
        return reason;
    }

    private String convertCell(FileRow row, BoundColumn column) {
        String raw = column.raw(row);
        String text = column.text(row);
        if (!column.isDirect() && !column.words().isEmpty()) {
            noteWord(column, Text.tidy(raw));
        } else if (!text.equals(raw)) {
            remarks.of(Remark.TIDIED).add(line, text);
        }
        String value = Text.isAbsent(text) ? absent(row, column, text) : read(row, column, text);
        if (value == null) {
            // It is passed on as it stands, for the reject to show.
            remarks.of(Remark.UNREADABLE).add(line, text);
            forecast.addUnreadable(column, text);
            unreadable.set(columns.indexOf(column));
            value = column.kind() == ValueKind.WHOLE ? fraction(row, column, text) : text;
        }
        changed |= !value.equals(raw);
        return value;
    }

    /** A number that is not whole goes on in its plain form, so that its row counts once the column has a wider kind. */
    private String fraction(FileRow row, BoundColumn column, String text) {
        WrittenNumber written = WrittenNumber.parse(text, column.kind());
        BigDecimal value = written == null ? null : written.under(column.isNumber(row) ? DecimalMark.POINT : mark);
        return value == null || value.stripTrailingZeros().scale() <= 0 ? text : value.toPlainString();
    }

    private void noteWord(BoundColumn column, String word) {
        if (!word.isEmpty()
                && column.kind() == ValueKind.TEXT
                && column.replacement(word).isPresent()) {
            remarks.of(Remark.TRANSLATED).add(line, word);
        }
    }

    private @Nullable String absent(FileRow row, BoundColumn column, String text) {
        return switch (column.role()) {
            case LINE_NUMBER -> row.element() > 0 ? Integer.toString(row.element()) : "";
            case CURRENCY -> currency(column, text, "");
            case NONE, TEXT_KEY, LINE_ITEM, TOTAL, TIME, STATUS, SOURCE, OCCASIONAL -> text;
        };
    }

    /** Null for a value that cannot be read. */
    private @Nullable String read(FileRow row, BoundColumn column, String text) {
        return switch (column.kind()) {
            case TEXT -> text(row, column, text);
            case VARIANT -> text;
            case BOOLEAN ->
                counted(
                        Remark.BOOLEAN,
                        text,
                        PlainForms.isBoolean(text) ? text : Objects.toString(PlainForms.truth(text), null));
            case WHOLE, DECIMAL, MONEY ->
                withTerms(row, column, counted(Remark.NUMBER, text, number(column, column.isNumber(row), text)));
            case TIMESTAMP -> counted(Remark.TIME, text, time(column, text));
            case CURRENCY -> {
                String named = Currencies.named(text);
                yield named.isEmpty() && !NO_CURRENCY.matcher(text).matches() ? null : currency(column, text, named);
            }
        };
    }

    private @Nullable String counted(Remark remark, String text, @Nullable String converted) {
        if (converted != null && !text.equals(converted)) {
            remarks.of(remark).add(line, text);
        }
        return converted;
    }

    private @Nullable String text(FileRow row, BoundColumn column, String text) {
        if (column.role() == ColumnRole.TEXT_KEY
                && text.indexOf('+') > 0
                && SHORTENED.matcher(text).matches()) {
            return misfit(table.feed().key());
        }
        remarks.addIfLookAlike(line, text);
        // A data frame turns a column of whole numbers into 17850.0 as soon as one is missing.
        return column.isNumber(row) && text.endsWith(".0") ? text.substring(0, text.length() - 2) : text;
    }

    private @Nullable String withTerms(FileRow row, BoundColumn column, @Nullable String value) {
        if (value == null || column.terms().isEmpty()) {
            return value;
        }
        BigDecimal sum = new BigDecimal(value);
        for (BoundColumn.Term term : column.terms()) {
            String text = row.text(term.cell());
            String part = Text.isAbsent(text) ? "0" : number(column, row.isNumber(term.cell()), text);
            if (part == null) {
                return misfit(column.name());
            }
            sum = term.isDiscount() ? sum.subtract(new BigDecimal(part).abs()) : sum.add(new BigDecimal(part));
        }
        return sum.toPlainString();
    }

    private @Nullable String number(BoundColumn column, boolean isNumberCell, String text) {
        boolean money = column.kind() == ValueKind.MONEY;
        DecimalMark under = isNumberCell ? DecimalMark.POINT : mark;
        int scale = PlainForms.numberScale(text);
        addCurrency(column.currency());
        if (scale == 0 || (money && under == DecimalMark.POINT && (scale == 1 || scale == 2))) {
            return text;
        }
        WrittenNumber written = WrittenNumber.parse(text, column.kind());
        if (written == null) {
            return null;
        }
        addCurrency(written.currency());
        BigDecimal value = written.under(under);
        if (value == null || (table.isKey(column) && hasLostDigits(value, isNumberCell))) {
            return misfit(column.name());
        }
        if (column.kind() != ValueKind.DECIMAL && value.stripTrailingZeros().scale() > (money ? 2 : 0)) {
            if (!money) {
                return null;
            }
            remarks.of(Remark.ROUNDED).add(line, text);
        }
        return scale != PlainForms.OTHER && under == DecimalMark.POINT ? text : value.toPlainString();
    }

    private static boolean hasLostDigits(BigDecimal key, boolean isFloatingPoint) {
        int digits = key.precision() - key.scale();
        return isFloatingPoint ? digits >= INEXACT_DIGITS : key.scale() < 0 && digits >= SHORTENED_DIGITS;
    }

    private void addCurrency(String stated) {
        if (!stated.isEmpty()) {
            twoCurrencies |= !currency.isEmpty() && !Currencies.mayBeSame(currency, stated);
            currency = currency.isEmpty() || Currencies.isThreeLetters(stated) ? stated : currency;
        }
    }

    /** From the cell, the row's amounts and their headings, which have to agree. */
    private @Nullable String currency(BoundColumn column, String text, String named) {
        addCurrency(named);
        if (twoCurrencies) {
            return misfit(column.name());
        }
        String stated = currency.isEmpty() ? dialect.currency() : currency;
        String code = Currencies.isThreeLetters(stated) ? stated : codeOf.apply(stated);
        return code.equalsIgnoreCase(text) || (code.isEmpty() && Text.isAbsent(text)) ? text : code;
    }

    private @Nullable String time(BoundColumn column, String text) {
        if (dialect.zone().equals(ZoneOffset.UTC) && PlainForms.isTime(text)) {
            return text;
        }
        WrittenTime written = WrittenTime.parse(text);
        LocalDate date =
                written == null ? null : written.under(Objects.requireNonNullElse(dialect.order(), DateOrder.DMY));
        if (written == null || date == null) {
            // Under the other order it may be a date, so this verdict is not the last.
            changed |= written != null;
            return null;
        }
        if (written.time() == null) {
            // A bare date names a day, not an instant, so no zone moves it.
            return date.toString();
        }
        LocalDateTime local = date.atTime(written.time());
        List<ZoneOffset> offsets = written.offsets(local, dialect.zone());
        if (offsets.isEmpty()) {
            return misfit(column.name());
        }
        if (offsets.size() > 1) {
            remarks.of(Remark.REPEATED_HOUR).add(line, text);
            if (column.name().equals(table.feed().version())) {
                times.addRepeated(local, offsets);
            }
        }
        if (!local.equals(local.truncatedTo(ChronoUnit.MICROS))) {
            remarks.of(Remark.CUT).add(line, text);
        }
        // An order's time keeps its offset, since its day is the one that the file wrote. SQL reads no seconds in one.
        int seconds = offsets.get(0).getTotalSeconds();
        boolean keepsOffset = column.role() == ColumnRole.TIME && seconds != 0 && seconds % 60 == 0;
        LocalDateTime instant = local.minusSeconds(keepsOffset ? 0 : seconds).truncatedTo(ChronoUnit.MICROS);
        String clock = instant.toLocalTime().toString();
        return instant.toLocalDate() + " " + clock + (clock.length() == "hh:mm".length() ? ":00" : "")
                + (keepsOffset ? offsets.get(0).getId() : "");
    }

    /** A value that is wrong for this file, although SQL might take it: the row is marked. */
    private @Nullable String misfit(String column) {
        fault = fault.isEmpty() ? "invalid_" + column : fault;
        return null;
    }

    @Override
    public void close() throws IOException {
        sharedKeys.close();
    }
}
