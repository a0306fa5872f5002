package dev.firn.intake.value;

import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.Text;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number as a person or a spreadsheet writes it, with its value under each decimal mark that it fits.
 *
 * @param currency its sign or code, or empty
 */
public record WrittenNumber(
        @Nullable BigDecimal withPoint, @Nullable BigDecimal withComma, String currency) {
    private static final int LONGEST = 100;

    /** Not the signs for cents and mills: 50¢ is not 50. */
    private static final String CURRENCY =
            "(?:(?:[A-Z]{1,2} ?)?[\\p{Sc}&&[^\u00a2\uffe0\u20a5\u20b0]]|[A-Z]{3}|kr\\.?|Fr\\.|z\u0142|K\u010d|Ft|\u5186|\u5143)";

    private static final Pattern PARTS = Pattern.compile("([-+(]?) ?(" + CURRENCY + "?) ?([-+(]?) ?"
            + "([.,]?[0-9](?:[0-9.,' ]*[0-9])?[.,]?)([eE][-+]?[0-9]{1,2})?"
            + " ?([-)]?) ?(" + CURRENCY + "?) ?([-)]?)");

    /** Null for text that is a number under neither mark, and for a currency on anything but money. */
    public static @Nullable WrittenNumber parse(String text, ValueKind kind) {
        if (text.length() > LONGEST) {
            return null;
        }

        Matcher parts = PARTS.matcher(Text.narrow(text));
        if (!parts.matches()) {
            return null;
        }
        String sign = switch (parts.group(1) + parts.group(3) + "0" + parts.group(6) + parts.group(8)) {
            case "0", "+0" -> "";
            case "-0", "0-", "(0)" -> "-";
            default -> null;
        };
        String currency = (parts.group(2) + parts.group(7)).replace(" ", "");
        boolean twoCurrencies = !parts.group(2).isEmpty() && !parts.group(7).isEmpty();
        if (sign == null
                || twoCurrencies
                || isUnknownCode(currency)
                || (kind == ValueKind.WHOLE && !currency.isEmpty())) {
            return null;
        }
        return of(sign, parts.group(4), parts.group(5) == null ? "" : parts.group(5), currency);
    }

    private static @Nullable WrittenNumber of(String sign, String digits, String exponent, String currency) {
        BigDecimal withPoint = value(sign, digits, '.', exponent);
        BigDecimal withComma = value(sign, digits, ',', exponent);
        return withPoint == null && withComma == null ? null : new WrittenNumber(withPoint, withComma, currency);
    }

    private static boolean isUnknownCode(String currency) {
        return currency.length() == 3
                && currency.chars().allMatch(Character::isUpperCase)
                && !Currencies.isCode(currency);
    }

    private static @Nullable BigDecimal value(String sign, String digits, char mark, String exponent) {
        int at = digits.indexOf(mark);
        String whole = at < 0 ? digits : digits.substring(0, at);
        String fraction = at < 0 ? "" : digits.substring(at + 1);
        int grouping = firstNonDigit(whole);
        if (firstNonDigit(fraction) >= 0 || (grouping >= 0 && !(exponent.isEmpty() && isGrouped(whole, grouping)))) {
            return null;
        }
        String ungrouped = grouping < 0 ? whole : whole.replace(whole.substring(grouping, grouping + 1), "");
        return new BigDecimal(sign + "0" + ungrouped + "." + fraction + exponent);
    }

    /** Groups of three, as in 1,234,567, or of two before the last, as in India's 12,34,567. */
    private static boolean isGrouped(String whole, int firstMark) {
        char mark = whole.charAt(firstMark);
        int last = whole.length() - 4;
        if (firstMark < 1 || firstMark > 3 || whole.charAt(0) == '0' || last < firstMark) {
            return false;
        }
        int stride = whole.charAt(firstMark + 3) == mark && firstMark < 3 ? 3 : 4;
        for (int index = firstMark; index < whole.length(); index++) {
            boolean markBelongs = index <= last && (index - firstMark) % stride == 0;
            if (markBelongs ? whole.charAt(index) != mark : !Character.isDigit(whole.charAt(index))) {
                return false;
            }
        }
        return (last - firstMark) % stride == 0;
    }

    private static int firstNonDigit(String text) {
        for (int index = 0; index < text.length(); index++) {
            if (!Character.isDigit(text.charAt(index))) {
                return index;
            }
        }
        return -1;
    }

    public @Nullable BigDecimal under(DecimalMark mark) {
        return mark == DecimalMark.POINT ? withPoint : withComma;
    }
}
