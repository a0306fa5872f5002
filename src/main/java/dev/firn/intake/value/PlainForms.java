package dev.firn.intake.value;

import dev.firn.intake.Text;
import java.time.Month;
import java.time.Year;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the spellings that the pipeline's SQL reads as they stand. Every cell of a clean file
 * passes through here, so nothing is allocated and no regular expression runs.
 */
public final class PlainForms {
    /** The answer for any other spelling. */
    public static final int OTHER = -1;

    private static final int DATE = "yyyy-mm-dd".length();
    private static final int MINUTES = "yyyy-mm-dd hh:mm".length();

    private PlainForms() {}

    /** For {@code -digits.digits}, in which only the first digits are required, the number of digits after the point. */
    public static int numberScale(String text) {
        int end = text.length();
        int first = end > 0 && text.charAt(0) == '-' ? 1 : 0;
        int point = digitsEnd(text, first, end);
        if (point == first) {
            return OTHER;
        }
        if (point == end) {
            return 0;
        }
        return text.charAt(point) == '.' && point + 1 < end && digitsEnd(text, point + 1, end) == end
                ? end - point - 1
                : OTHER;
    }

    /** Whether the point of a plain number, as in 1.234, could also be a thousands separator. */
    public static boolean mayBeGrouped(String text, int scale) {
        int first = text.startsWith("-") ? 1 : 0;
        return scale == 3 && text.length() - first <= "999.999".length() && text.charAt(first) != '0';
    }

    /** Whether a plain number has a digit other than zero after its first {@code kept} decimals. */
    private static boolean hasDigitsBeyond(String text, int end, int scale, int kept) {
        for (int at = end - scale + kept; at < end; at++) {
            if (text.charAt(at) != '0') {
                return true;
            }
        }
        return false;
    }

    /** Whether this is a real ISO date, with or without a time to the microsecond and an offset. */
    public static boolean isTime(String text) {
        int end = text.length();
        if (end < DATE || !isDate(text, 0)) {
            return false;
        }
        if (end == DATE) {
            return true;
        }
        char between = text.charAt(DATE);
        if (end < MINUTES || (between != ' ' && between != 'T') || !isClock(text, DATE + 1, 23)) {
            return false;
        }
        int at = MINUTES;
        if (at + 3 <= end && text.charAt(at) == ':' && pair(text, at + 1) < 60) {
            at += 3;
            if (at < end && text.charAt(at) == '.') {
                int digits = digitsEnd(text, at + 1, end) - at - 1;
                if (digits < 1 || digits > 9 || hasDigitsBeyond(text, at + 1 + digits, digits, 6)) {
                    return false;
                }
                at += 1 + digits;
            }
        }
        return at == end
                || (at + 1 == end && text.charAt(at) == 'Z')
                || (at + 6 == end && (text.charAt(at) == '+' || text.charAt(at) == '-') && isClock(text, at + 1, 13));
    }

    private static boolean isDate(String text, int at) {
        int century = pair(text, at);
        int year = pair(text, at + 2);
        int month = pair(text, at + 5);
        int day = pair(text, at + 8);
        return text.charAt(at + 4) == '-'
                && text.charAt(at + 7) == '-'
                && century >= 10
                && century < 100
                && year < 100
                && month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(100L * century + year)));
    }

    private static boolean isClock(String text, int at, int lastHour) {
        return pair(text, at) <= lastHour && text.charAt(at + 2) == ':' && pair(text, at + 3) < 60;
    }

    /** The value of two digits, or 100 if they are not digits. */
    private static int pair(String text, int at) {
        return isDigit(text.charAt(at)) && isDigit(text.charAt(at + 1))
                ? 10 * (text.charAt(at) - '0') + text.charAt(at + 1) - '0'
                : 100;
    }

    private static int digitsEnd(String text, int start, int end) {
        int at = start;
        while (at < end && isDigit(text.charAt(at))) {
            at++;
        }
        return at;
    }

    private static boolean isDigit(char value) {
        return (char) (value - '0') < 10;
    }

    public static boolean isBoolean(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "false", "1", "0", "yes", "no" -> true;
            default -> false;
        };
    }

    /** What a plain boolean, or one of the other ways to write it, says. */
    public static @Nullable Boolean truth(String text) {
        return switch (Text.narrow(text).toLowerCase(Locale.ROOT)) {
            case "true", "yes", "1", "t", "y", "1.0", "1,0" -> true;
            case "false", "no", "0", "f", "n", "0.0", "0,0" -> false;
            default -> null;
        };
    }
}
