package dev.firn.feed;

import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.Text;
import dev.firn.intake.value.WrittenNumber;
import dev.firn.intake.value.WrittenTime;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The narrowest kind that loses nothing of a column's values.
 *
 * @param scale the decimals to keep, for a decimal
 * @param why a clause that a person can check against the file
 */
public record KindGuess(ColumnKind kind, int scale, String why) {
    private static final String MONEY =
            "amount|price|cost|fee|fees|total|subtotal|tax|discount|revenue|balance|salary|refund|charge|net|gross";
    private static final String LABEL =
            "zip|zipcode|postal|postcode|phone|mobile|fax|tel|sku|code|ean|upc|isbn|gtin|iban";
    private static final int MONEY_DIGITS = 16;
    private static final int DIGITS = 38;

    /** Numbers that fit both decimal marks are read with the one given. */
    public static KindGuess of(String header, List<String> cells, DecimalMark mark) {
        List<String> values =
                cells.stream().filter(cell -> !Text.isAbsent(cell)).distinct().toList();
        List<String> words = Identifiers.words(header);
        if (values.isEmpty()) {
            return of(ColumnKind.TEXT, "it is empty in the sample");
        }
        boolean isFlag = !words.isEmpty() && words.get(0).matches("is|has");
        if (values.stream()
                .allMatch(
                        value -> value.matches(isFlag ? "(?i)true|false|yes|no|[tfyn01]" : "(?i)true|false|yes|no"))) {
            return of(ColumnKind.BOOLEAN, "every value is a yes or a no");
        }
        boolean isDated = words.stream().anyMatch(word -> word.matches("date|day|at|on|time|timestamp"));
        Predicate<String> isTime = value -> WrittenTime.parse(value) != null
                && (isDated || !value.matches("[0-9.]+") || value.matches(".*\\..*\\..*"));
        if (values.stream().allMatch(isTime)) {
            return values.stream()
                            .map(WrittenTime::parse)
                            .allMatch(time -> Objects.requireNonNull(time).time() == null)
                    ? of(ColumnKind.DATE, "every value is a date")
                    : of(ColumnKind.TIMESTAMP, "every value is a date, and some have a time");
        }
        Optional<String> other = first(values, value -> number(value, mark) == null);
        if (other.isPresent()) {
            boolean isMixed = values.stream().anyMatch(isTime.or(value -> number(value, mark) != null));
            String stray = first(values, isTime.negate().and(value -> number(value, mark) == null))
                    .orElse(other.get());
            return of(
                    ColumnKind.TEXT,
                    isMixed ? "not every value is of one kind: see " + Text.quoted(stray) : "it holds words");
        }
        return first(values, value -> value.matches("0[0-9].*|\\+[0-9 ]{7,}"))
                .map(value -> of(ColumnKind.TEXT, "a number would lose the start of " + Text.quoted(value)))
                .orElseGet(() -> ofNumbers(words, values, mark));
    }

    private static KindGuess ofNumbers(List<String> words, List<String> values, DecimalMark mark) {
        if (words.stream().anyMatch(word -> word.matches(LABEL))) {
            return of(ColumnKind.TEXT, "its name says that the digits are a label");
        }
        List<BigDecimal> numbers = values.stream()
                .map(value -> Objects.requireNonNull(number(value, mark)))
                .toList();
        int decimals = numbers.stream().mapToInt(BigDecimal::scale).max().orElseThrow();
        int digits = numbers.stream()
                .mapToInt(number -> number.precision() - number.scale())
                .max()
                .orElseThrow();
        boolean hasSign = values.stream().anyMatch(value -> WrittenNumber.parse(value, ValueKind.WHOLE) == null);
        boolean isMoney = hasSign
                || (words.stream().anyMatch(word -> word.matches(MONEY))
                        && !words.get(words.size() - 1).matches("id|count|rate|percent|cents"));
        int scale = Math.min(Math.max(decimals, DeclaredColumn.USUAL_SCALE), DIGITS - digits);
        if (isMoney && decimals <= 2 && digits <= MONEY_DIGITS) {
            return of(
                    ColumnKind.MONEY,
                    hasSign
                            ? "it has a currency beside it"
                            : "its name says money, and no value has more than two decimals");
        }
        if (decimals <= 0 && digits <= DIGITS) {
            return of(ColumnKind.WHOLE, "every value is a whole number");
        }
        return decimals > Math.min(scale, DeclaredColumn.LARGEST_SCALE) || digits > DIGITS
                ? of(ColumnKind.TEXT, "its numbers have more digits than a decimal keeps")
                : new KindGuess(
                        ColumnKind.DECIMAL,
                        scale,
                        "it has up to %s, and %d are kept".formatted(Text.count(decimals, "decimal"), scale));
    }

    static KindGuess of(ColumnKind kind, String why) {
        return new KindGuess(kind, DeclaredColumn.USUAL_SCALE, why);
    }

    private static @Nullable BigDecimal number(String value, DecimalMark mark) {
        WrittenNumber number = WrittenNumber.parse(value, ValueKind.MONEY);
        if (number == null) {
            return null;
        }
        BigDecimal preferred = number.under(mark);
        return preferred != null
                ? preferred
                : number.under(mark == DecimalMark.POINT ? DecimalMark.COMMA : DecimalMark.POINT);
    }

    private static Optional<String> first(List<String> values, Predicate<String> test) {
        return values.stream().filter(test).findFirst();
    }
}
