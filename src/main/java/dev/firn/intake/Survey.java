package dev.firn.intake;

import dev.firn.intake.Table.Field;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The pass that every file gets. It gathers the evidence for the file's conventions and finds out whether COPY and
 * the pipeline's SQL would read the file correctly as it is. If so, this is the only pass.
 */
final class Survey {
    final Conventions conventions;

    /** Complete only if the file is clean. */
    final Findings findings = new Findings();

    private final Table table;
    private final Field[] fields;
    private final Tally[] serials;
    private final long[] dates;
    private final int currencyCell;
    private final boolean deletionsOnly;
    private String lastCurrency = "";
    private boolean clean;
    private long rows;

    Survey(Table table) {
        this.table = table;
        conventions = new Conventions(table.source.file());
        fields = table.fields.toArray(Field[]::new);
        List<String> names = table.layout.header().names();
        serials = names.stream().map(name -> new Tally()).toArray(Tally[]::new);
        dates = new long[names.size()];
        boolean hasMoney = table.fields.stream().anyMatch(field -> field.kind() == Feed.Kind.MONEY);
        currencyCell = IntStream.range(0, names.size())
                .filter(cell -> hasMoney && Currencies.isColumn(Header.letters(names.get(cell))))
                .findFirst()
                .orElse(-1);
        deletionsOnly = !table.layout.header().missing().isEmpty();
    }

    /** Reads the file, and shows {@code sharedKeys} its rows for as long as it looks clean. */
    void run(Progress progress, SharedKeys sharedKeys) throws IOException {
        Layout layout = table.layout;
        try (RowScanner scanner = layout.open(table.source, progress)) {
            Row row = scanner.row();
            int size = row.size();
            clean = layout.separator() == ',' && layout.headerLine() == 1 && isRegular(row, size);
            while (scanner.next()) {
                if (table.shapeOf(row) != Table.Shape.RECORD) {
                    clean = false;
                    continue;
                }
                rows++;
                clean &= isRegular(row, size);
                surveyRecord(row);
                if (clean) {
                    sharedKeys.add(row, row.line);
                }
            }
            clean &= scanner.hasRegularLineEnds();
        }
        refuseSerials();
    }

    /** A row's line is known to the warehouse only while each row takes one line. */
    private static boolean isRegular(Row row, int size) {
        return row.size() == size && row.strictQuotes && row.lineBreaks == 0;
    }

    boolean isClean() {
        return clean;
    }

    long records() {
        return rows;
    }

    private void surveyRecord(Row row) {
        boolean deletion = table.isDeletion(row);
        if (deletionsOnly && !deletion) {
            throw table.missingColumns();
        }
        for (Field field : fields) {
            int cell = field.cell();
            if (row.start(cell) == row.end(cell) || (deletion && !table.isReadByDeletion(field))) {
                continue;
            }
            if (!surveyPlain(row, field) && !row.is(cell, "null")) {
                surveyWritten(row, field);
            }
        }
        if (currencyCell >= 0 && !deletion && !row.is(currencyCell, lastCurrency)) {
            conventions.addCurrency(row, currencyCell, Currencies.named(row.text(currencyCell)));
            lastCurrency = row.text(currencyCell).toLowerCase(Locale.ROOT);
        }
    }

    /** False if SQL does not read the cell as it stands. */
    private boolean surveyPlain(Row row, Field field) {
        int cell = field.cell();
        return switch (field.kind()) {
            case TEXT -> {
                findings.addIfLookAlike(row, cell);
                yield row.isTidy(cell);
            }
            case BOOLEAN -> PlainForms.isBoolean(row, cell);
            case WHOLE, MONEY -> surveyPlainNumber(row, field);
            case TIMESTAMP -> {
                boolean plain = PlainForms.isTime(row.bytes(), row.start(cell), row.end(cell));
                dates[cell] += plain ? 1 : 0;
                yield plain;
            }
        };
    }

    private boolean surveyPlainNumber(Row row, Field field) {
        int cell = field.cell();
        int scale = PlainForms.numberScale(row.bytes(), row.start(cell), row.end(cell));
        if (scale > 0) {
            conventions.addPlainDecimal(
                    row, cell, PlainForms.mayBeGrouped(row.bytes(), row.start(cell), row.end(cell), scale));
            boolean money = field.kind() == Feed.Kind.MONEY;
            if (PlainForms.hasDigitsBeyond(row.bytes(), row.end(cell), scale, money ? 2 : 0)) {
                findings.of(money ? Findings.Kind.ROUNDED : Findings.Kind.UNREADABLE)
                        .add(row, cell);
            }
        }
        return scale != PlainForms.OTHER;
    }

    private void surveyWritten(Row row, Field field) {
        int cell = field.cell();
        String text = row.text(cell);
        if (Text.isAbsent(text) || surveyConvertible(row, field, text) || !row.isTidy(cell)) {
            clean = false;
        } else {
            // SQL cannot read it either, and rejects the row.
            findings.of(Findings.Kind.UNREADABLE).add(row, cell);
        }
    }

    private boolean surveyConvertible(Row row, Field field, String text) {
        int cell = field.cell();
        return switch (field.kind()) {
            case TEXT -> true;
            case BOOLEAN -> PlainForms.truth(text) != null;
            case WHOLE, MONEY -> {
                WrittenNumber number = WrittenNumber.parse(text, field.kind());
                if (number != null) {
                    conventions.add(row, cell, number);
                }
                yield number != null;
            }
            case TIMESTAMP -> {
                WrittenTime time = WrittenTime.parse(text);
                if (time != null) {
                    conventions.add(row, cell, time);
                    dates[cell]++;
                } else if (WrittenTime.isSerial(text)) {
                    serials[cell].add(row, cell);
                }
                yield time != null;
            }
        };
    }

    /** A stray number among dates is a bad row; a column of them is a spreadsheet saved without its formats. */
    private void refuseSerials() {
        for (Field field : fields) {
            Tally numbers = serials[field.cell()];
            if (numbers.count() > dates[field.cell()]) {
                throw new RefusedFileException(
                        table.source.file(),
                        numbers.firstLine(),
                        "serial-dates",
                        field.name() + " holds spreadsheet serial numbers, not dates, such as " + numbers.first()
                                + ". The day that they count from depends on the workbook.",
                        "give the column the format yyyy-mm-dd hh:mm:ss in the spreadsheet, and save it as CSV again.");
            }
        }
    }
}
