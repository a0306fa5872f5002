package dev.firn.intake;

import java.time.Month;
import java.time.Year;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Recognises, in a row's bytes, the spellings that the pipeline's SQL reads as they stand. Every cell of a clean file
 * passes through here, so nothing is allocated and no regular expression runs.
 */
final class PlainForms {
    /** The answer for any other spelling. */
    static final int OTHER = -1;

    private static final int DATE = "yyyy-mm-dd".length();
    private static final int MINUTES = "yyyy-mm-dd hh:mm".length();

    private PlainForms() {}

    /** For {@code -digits.digits}, in which only the first digits are required, the number of digits after the point. */
    static int numberScale(byte[] bytes, int start, int end) {
        int first = bytes[start] == '-' ? start + 1 : start;
        int point = digitsEnd(bytes, first, end);
        if (point == first) {
            return OTHER;
        }
        if (point == end) {
            return 0;
        }
        return bytes[point] == '.' && point + 1 < end && digitsEnd(bytes, point + 1, end) == end
                ? end - point - 1
                : OTHER;
    }

    /** Whether the point of a plain number, as in 1.234, could also be a thousands separator. */
    static boolean mayBeGrouped(byte[] bytes, int start, int end, int scale) {
        int first = bytes[start] == '-' ? start + 1 : start;
        return scale == 3 && end - first <= "999.999".length() && bytes[first] != '0';
    }

    /** Whether a plain number has a digit other than zero after its first {@code kept} decimals. */
    static boolean hasDigitsBeyond(byte[] bytes, int end, int scale, int kept) {
        for (int at = end - scale + kept; at < end; at++) {
            if (bytes[at] != '0') {
                return true;
            }
        }
        return false;
    }

    /** Whether this is a real ISO date, with or without a time to the microsecond and an offset. */
    static boolean isTime(byte[] bytes, int start, int end) {
        if (end - start < DATE || !isDate(bytes, start)) {
            return false;
        }
        if (end - start == DATE) {
            return true;
        }
        byte between = bytes[start + DATE];
        if (end - start < MINUTES || (between != ' ' && between != 'T') || !isClock(bytes, start + DATE + 1, 23)) {
            return false;
        }
        int at = start + MINUTES;
        if (at + 3 <= end && bytes[at] == ':' && pair(bytes, at + 1) < 60) {
            at += 3;
            if (at < end && bytes[at] == '.') {
                int digits = digitsEnd(bytes, at + 1, end) - at - 1;
                if (digits < 1 || digits > 9 || hasDigitsBeyond(bytes, at + 1 + digits, digits, 6)) {
                    return false;
                }
                at += 1 + digits;
            }
        }
        return at == end
                || (at + 1 == end && bytes[at] == 'Z')
                || (at + 6 == end && (bytes[at] == '+' || bytes[at] == '-') && isClock(bytes, at + 1, 13));
    }

    private static boolean isDate(byte[] bytes, int at) {
        int century = pair(bytes, at);
        int year = pair(bytes, at + 2);
        int month = pair(bytes, at + 5);
        int day = pair(bytes, at + 8);
        return bytes[at + 4] == '-'
                && bytes[at + 7] == '-'
                && century >= 10
                && century < 100
                && year < 100
                && month >= 1
                && month <= 12
                && day >= 1
                && (day <= 28 || day <= Month.of(month).length(Year.isLeap(100L * century + year)));
    }

    private static boolean isClock(byte[] bytes, int at, int lastHour) {
        return pair(bytes, at) <= lastHour && bytes[at + 2] == ':' && pair(bytes, at + 3) < 60;
    }

    /** The value of two digits, or 100 if they are not digits. */
    private static int pair(byte[] bytes, int at) {
        return isDigit(bytes[at]) && isDigit(bytes[at + 1]) ? 10 * (bytes[at] - '0') + bytes[at + 1] - '0' : 100;
    }

    private static int digitsEnd(byte[] bytes, int start, int end) {
        int at = start;
        while (at < end && isDigit(bytes[at])) {
            at++;
        }
        return at;
    }

    private static boolean isDigit(byte value) {
        return (char) (value - '0') < 10;
    }

    static boolean isBoolean(Row row, int cell) {
        return row.is(cell, "false")
                || row.is(cell, "true")
                || row.is(cell, "0")
                || row.is(cell, "1")
                || row.is(cell, "no")
                || row.is(cell, "yes");
    }

    /** What a plain boolean, or one of the other ways to write it, says. */
    static @Nullable Boolean truth(String text) {
        return switch (Text.narrow(text).toLowerCase(Locale.ROOT)) {
            case "true", "yes", "1", "t", "y", "1.0", "1,0" -> true;
            case "false", "no", "0", "f", "n", "0.0", "0,0" -> false;
            default -> null;
        };
    }
}
