package dev.firn.feed;

import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.ReadOptions.DateOrder;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.value.Conventions;
import dev.firn.intake.value.WrittenNumber;
import dev.firn.intake.value.WrittenTime;
import java.util.List;
import java.util.Optional;

/** The decimal mark and date order that a sample shows, kept for later files whose values may fit both readings. */
final class SampleConventions {
    private SampleConventions() {}

    /** The request's options with them. Under a decimal comma it guesses the columns' kinds again, and it may add a note. */
    static ReadOptions of(FeedRequest request, List<SampleColumn> columns, List<String> notes) {
        ReadOptions given = request.options();
        Conventions conventions = new Conventions(request.sample());
        boolean hasComma = false;
        Optional<String> doubtful = Optional.empty();
        for (SampleColumn column : columns) {
            for (int row = 0; row < column.cells().size(); row++) {
                String cell = column.cells().get(row);
                WrittenNumber number = column.kind().isNumber() ? WrittenNumber.parse(cell, ValueKind.MONEY) : null;
                WrittenTime time = column.kind().isTime() ? WrittenTime.parse(cell) : null;
                if (number != null) {
                    conventions.add(row + 2L, cell, number);
                    hasComma |= cell.contains(",");
                    doubtful = doubtful.or(
                            () -> Optional.of(cell).filter(text -> text.matches("-?[1-9][0-9]{0,2}\\.[0-9]{3}")));
                } else if (time != null) {
                    conventions.add(row + 2L, cell, time);
                }
            }
        }
        DecimalMark declared = given.decimal() == null && !hasComma ? DecimalMark.POINT : given.decimal();
        DecimalMark mark = conventions.decimalMark(declared);
        if (given.decimal() == null
                && mark == DecimalMark.COMMA
                && columns.stream().anyMatch(column -> column.kind().isNumber())) {
            columns.replaceAll(
                    column -> column.kind().isNumber() && !column.guess().why().equals("given")
                            ? new SampleColumn(
                                    column.header(),
                                    column.name(),
                                    KindGuess.of(column.header(), column.cells(), mark),
                                    column.cells())
                            : column);
        }
        if (given.decimal() == null && mark == DecimalMark.POINT) {
            doubtful.ifPresent(cell -> notes.add(
                    "%s is read with a decimal point. If that groups thousands, start again with --decimal comma."
                            .formatted(cell)));
        }
        DateOrder order = conventions.dateOrder(given.dateOrder());
        ReadOptions kept = order == null ? given : given.withDateOrder(order);
        return mark == null ? kept : kept.withDecimal(mark);
    }
}
