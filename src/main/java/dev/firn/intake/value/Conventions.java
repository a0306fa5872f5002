package dev.firn.intake.value;

import dev.firn.intake.Occurrences;
import dev.firn.intake.ReadOptions.DateOrder;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.value.Evidence.Interpretation;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Gathers from all of a file's values how it writes numbers and dates, and then decides once. */
public final class Conventions {
    private final Evidence<DecimalMark> marks = new Evidence<>(
            "number",
            3,
            new Interpretation<>(DecimalMark.POINT, "a decimal point", "--decimal point"),
            new Interpretation<>(DecimalMark.COMMA, "a decimal comma", "--decimal comma"));
    private final Evidence<DateOrder> orders = new Evidence<>(
            "date",
            20,
            new Interpretation<>(DateOrder.DMY, "the day first", "--date-order dmy"),
            new Interpretation<>(DateOrder.MDY, "the month first", "--date-order mdy"));
    private final Occurrences mayBeYearFirst = new Occurrences();
    private final Path file;
    private boolean yearIsLast;

    public Conventions(Path file) {
        this.file = file;
    }

    public void addPlainDecimal(long line, String text, boolean mayBeGrouped) {
        (mayBeGrouped ? marks.either : marks.onlyFirst).add(line, text);
    }

    public void add(long line, String text, WrittenNumber number) {
        marks.add(line, text, number.withPoint(), number.withComma());
    }

    public void add(long line, String text, WrittenTime time) {
        orders.add(line, text, time.dayFirst(), time.monthFirst());
        if (time.mayBeYearFirst()) {
            mayBeYearFirst.add(line, text);
        } else {
            yearIsLast |= time.dayFirst() == null || !time.dayFirst().equals(time.monthFirst());
        }
    }

    public @Nullable DecimalMark decimalMark(@Nullable DecimalMark declared) {
        return marks.decide(file, declared);
    }

    public @Nullable DateOrder dateOrder(@Nullable DateOrder declared) {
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
