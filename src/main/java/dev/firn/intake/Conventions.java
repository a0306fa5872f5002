package dev.firn.intake;

import dev.firn.intake.Evidence.Reading;
import dev.firn.intake.ReadOptions.DateOrder;
import dev.firn.intake.ReadOptions.DecimalMark;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers from all of a file's values how it writes numbers, dates and money, and then decides once. */
final class Conventions {
    private final Evidence<DecimalMark> marks = new Evidence<>(
            "number",
            new Reading<>(DecimalMark.POINT, "a decimal point", "--decimal point"),
            new Reading<>(DecimalMark.COMMA, "a decimal comma", "--decimal comma"));
    private final Evidence<DateOrder> orders = new Evidence<>(
            "date",
            new Reading<>(DateOrder.DMY, "the day first", "--date-order dmy"),
            new Reading<>(DateOrder.MDY, "the month first", "--date-order mdy"));
    private final Tally mayBeYearFirst = new Tally();
    private final Map<String, Tally> currencies = new LinkedHashMap<>();
    private final Path file;
    private boolean yearIsLast;

    Conventions(Path file) {
        this.file = file;
    }

    void addPlainDecimal(Row row, int cell, boolean mayBeGrouped) {
        (mayBeGrouped ? marks.either : marks.onlyFirst).add(row, cell);
    }

    void add(Row row, int cell, WrittenNumber number) {
        marks.add(row, cell, number.withPoint(), number.withComma());
        addCurrency(row, cell, number.currency());
    }

    void add(Row row, int cell, WrittenTime time) {
        orders.add(row, cell, time.dayFirst(), time.monthFirst());
        if (time.mayBeYearFirst()) {
            mayBeYearFirst.add(row, cell);
        } else {
            yearIsLast |= time.dayFirst() == null || !time.dayFirst().equals(time.monthFirst());
        }
    }

    void addCurrency(Row row, int cell, String currency) {
        if (currency.isEmpty() || currencies.containsKey(currency)) {
            return;
        }
        Tally seen = new Tally();
        seen.add(row, cell);
        for (Map.Entry<String, Tally> earlier : currencies.entrySet()) {
            if (!Currencies.mayBeSame(earlier.getKey(), currency)) {
                throw Currencies.mixed(file + ":" + row.line, earlier.getValue().first() + ", and " + seen.first());
            }
        }
        currencies.put(currency, seen);
    }

    /** The most exact name that the file gives its currency, or empty. */
    String currency() {
        return currencies.keySet().stream().reduce("", (best, next) -> next.length() > best.length() ? next : best);
    }

    @Nullable
    DecimalMark decimalMark(@Nullable DecimalMark declared) {
        return marks.decide(file, declared);
    }

    @Nullable
    DateOrder dateOrder(@Nullable DateOrder declared) {
        DateOrder order = orders.decide(file, declared);
        if (declared == null && mayBeYearFirst.any() && !yearIsLast) {
            throw orders.unclear(
                    file,
                    mayBeYearFirst,
                    "The two-digit year could come first or last in every date, such as " + mayBeYearFirst.first()
                            + ". If it comes first, save the file with four-digit years.");
        }
        return order;
    }
}
