package dev.firn.intake.check;

import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.Text;
import dev.firn.intake.columns.BoundColumn;
import dev.firn.intake.columns.FeedTable;
import dev.firn.intake.format.StandardRows;
import dev.firn.intake.value.Currencies;
import dev.firn.intake.value.PlainForms;

/**
 * Tells, from its bytes, that the current row is a live record which converting would neither change nor remark on. It
 * says no to whatever is unusual, which then gets the full check.
 */
final class PlainRow {
    private final FeedTable table;
    private final StandardRows rows;
    private final BoundColumn[] columns;
    private final boolean[] isKey;
    private final StandardRows.Cell[] values;
    private final StandardRows.Cell key;
    private final StandardRows.Cell currency;
    private final boolean hasCurrency;
    private final int deletion;
    private final int[] scales;

    /** A currency in a heading may fill or contradict any row's own. */
    private final boolean headingsHaveCurrency;

    private String knownCurrency = "";

    /** Each of the table's columns has to be one cell. */
    PlainRow(FeedTable table, StandardRows rows) {
        this.table = table;
        this.rows = rows;
        columns = table.columns().toArray(BoundColumn[]::new);
        isKey = new boolean[columns.length];
        values = new StandardRows.Cell[columns.length];
        scales = new int[columns.length];
        for (int index = 0; index < columns.length; index++) {
            isKey[index] = table.isKey(columns[index]);
            values[index] = rows.cell(columns[index].direct());
        }
        headingsHaveCurrency =
                table.columns().stream().anyMatch(column -> !column.currency().isEmpty());
        key = rows.cell(table.key().direct());
        hasCurrency = table.currencyColumn().isPresent();
        currency = rows.cell(table.currencyColumn().map(BoundColumn::direct).orElse(0));
        deletion = table.column(table.feed().deletion())
                .map(table.columns()::indexOf)
                .orElse(-1);
    }

    /** {@code lastCurrency} is what the live record before it gave as its currency. */
    boolean holds(String lastCurrency) {
        if (!rows.isTidy()
                || headingsHaveCurrency
                || !table.isSurelyRecord(rows.cell(0), key)
                || (hasCurrency && !(lastCurrency.contentEquals(currency) && isCode(lastCurrency)))) {
            return false;
        }
        for (int index = 0; index < values.length; index++) {
            if (!Text.isAbsent(values[index]) && !isPlain(index)) {
                return false;
            }
        }
        return true;
    }

    private boolean isCode(String text) {
        if (!text.equals(knownCurrency) && Currencies.named(text).equals(text)) {
            knownCurrency = text;
        }
        return text.equals(knownCurrency);
    }

    private boolean isPlain(int index) {
        StandardRows.Cell value = values[index];
        return switch (columns[index].kind()) {
            case TEXT ->
                value.charAt(value.length() - 1) != '.'
                        && (columns[index].column().role() != ColumnRole.TEXT_KEY
                                || value.toString().indexOf('+') < 0);
            case TIMESTAMP -> PlainForms.isTime(value);
            case WHOLE, DECIMAL, MONEY -> {
                scales[index] = PlainForms.numberScale(value);
                boolean takesCents = columns[index].kind() != ValueKind.WHOLE && !isKey[index];
                yield scales[index] >= 0 && scales[index] <= (takesCents ? 2 : 0);
            }
            case BOOLEAN ->
                "false".contentEquals(value)
                        || "0".contentEquals(value)
                        || (index != deletion && ("true".contentEquals(value) || "1".contentEquals(value)));
            case CURRENCY -> hasCurrency && columns[index].column().role() == ColumnRole.CURRENCY;
        };
    }

    long line() {
        return rows.line();
    }

    /** In the order of the table's columns. */
    CharSequence[] values() {
        return values;
    }

    CharSequence cell(int cell) {
        return rows.cell(cell);
    }

    boolean isKey(int index) {
        return isKey[index];
    }

    /** For a number that is there. */
    boolean hasDecimals(int index) {
        return scales[index] > 0;
    }
}
