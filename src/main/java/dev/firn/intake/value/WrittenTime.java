package dev.firn.intake.value;

import dev.firn.intake.ReadOptions.DateOrder;
import dev.firn.intake.Text;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date or time as a person or a spreadsheet writes it, with its day under each order that it fits.
 *
 * @param mayBeYearFirst whether it has a two-digit year that could be at either end, as in 24/01/15
 * @param zoneName such as PST or Europe/Berlin, if the time has that in place of an offset; otherwise empty
 */
public record WrittenTime(
        @Nullable LocalDate dayFirst,
        @Nullable LocalDate monthFirst,
        boolean mayBeYearFirst,
        @Nullable LocalTime time,
        @Nullable ZoneOffset offset,
        String zoneName) {
    private static final int LONGEST = 100;

    /** POSIX reads 69 to 99 as years of the twentieth century. */
    private static final int PIVOT_YEAR = 69;

    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\\.?,? )?";
    private static final String PART = "([0-9]{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?";
    private static final String BETWEEN = "(?:[-/.]|[.,]? )";
    private static final String FRACTION = "(?:[.,]([0-9]+))?";
    private static final String ZONE = " ?(z|utc|gmt)?(?:([-+])([0-9]{1,2}):?([0-9]{2})?)?";

    // Both have the same groups: three for the date, then hour, minute, second, fraction, am or pm, and the zone's.
    private static final Pattern SEPARATED = Pattern.compile(WEEKDAY + PART + BETWEEN + PART + BETWEEN + PART
            + "\\.?(?:(?:t|,? +(?:at )?)([0-9]{1,2})(?::([0-9]{2})(?::([0-9]{2})" + FRACTION + ")?)?"
            + "(?: ?([ap])\\.?m\\.?)?" + ZONE + ")?");
    private static final Pattern COMPACT = Pattern.compile("((?:19|20)[0-9]{2})([0-9]{2})([0-9]{2})"
            + "(?:\\.0+|[t ]?([0-9]{2}):?([0-9]{2})(?::?([0-9]{2})" + FRACTION + ")?(?: ?([ap])m)?" + ZONE + ")?");

    private static final Pattern NAMED_ZONE = Pattern.compile(
            "(.+?)(?: [(\\[]?|[(\\[])([A-Z]{2,3}T|MES?Z|MSK|[A-Z][A-Za-z]+/[A-Za-z_/-]+|(?<=\\()[A-Za-z ]+ Time)[)\\]]?");

    private static final Pattern SERIAL = Pattern.compile("[1-7][0-9]{4}([.,][0-9]+)?");

    /** Null for text that is a real date under neither order. */
    public static @Nullable WrittenTime parse(String text) {
        if (text.length() > LONGEST) {
            return null;
        }
        WrittenTime unnamed = parseWithoutName(text);
        if (unnamed != null) {
            return unnamed;
        }
        Matcher named = NAMED_ZONE.matcher(text);
        WrittenTime time = named.matches() ? parseWithoutName(named.group(1)) : null;
        if (time == null || time.time == null) {
            return null;
        }
        return new WrittenTime(
                time.dayFirst, time.monthFirst, time.mayBeYearFirst, time.time, time.offset, named.group(2));
    }

    private static @Nullable WrittenTime parseWithoutName(String text) {
        try {

            Matcher parts = SEPARATED.matcher(Text.narrow(text).toLowerCase(Locale.ROOT));
            if (!parts.matches() && !parts.usePattern(COMPACT).matches()) {
                return null;
            }
            return of(parts.group(1), parts.group(2), parts.group(3), time(parts), offset(parts));
        } catch (DateTimeException outOfRange) {
            return null;
        }
    }

    /** Whether the text is a count of days, as a spreadsheet stores a date between 1927 and 2119. */
    public static boolean isSerial(String text) {
        return SERIAL.matcher(text).matches();
    }

    private static @Nullable WrittenTime of(
            String first, String second, String third, @Nullable LocalTime time, @Nullable ZoneOffset offset) {
        LocalDate dayFirst;
        LocalDate monthFirst;
        boolean mayBeYearFirst = false;
        if (isWord(first)) {
            dayFirst = monthFirst = date(third, first, second);
        } else if (first.length() == 4) {
            dayFirst = monthFirst = date(first, second, third);
        } else if (isWord(second)) {
            dayFirst = monthFirst = date(third, second, first);
        } else {
            dayFirst = date(third, second, first);
            monthFirst = date(third, first, second);
            mayBeYearFirst = date(first, second, third) != null;
        }
        return dayFirst == null && monthFirst == null
                ? null
                : new WrittenTime(dayFirst, monthFirst, mayBeYearFirst, time, offset, "");
    }

    private static @Nullable LocalDate date(String yearText, String monthText, String dayText) {
        if (isWord(yearText) || isWord(dayText) || dayText.length() > 2) {
            return null;
        }
        int year = Integer.parseInt(yearText);
        if (yearText.length() == 2) {
            year += year < PIVOT_YEAR ? 2000 : 1900;
        }
        int month = month(monthText);
        int day = Integer.parseInt(dayText);
        boolean real = yearText.length() % 2 == 0
                && year > 0
                && month >= 1
                && month <= 12
                && YearMonth.of(year, month).isValidDay(day);
        return real ? LocalDate.of(year, month, day) : null;
    }

    private static int month(String text) {
        if (!isWord(text)) {
            return text.length() > 2 ? 0 : Integer.parseInt(text);
        }
        for (Month month : Month.values()) {
            if (month.name().regionMatches(true, 0, text, 0, text.length())) {
                return month.getValue();
            }
        }
        return 0;
    }

    private static boolean isWord(String part) {
        return Character.isLetter(part.charAt(0));
    }

    private static @Nullable LocalTime time(Matcher parts) {
        if (parts.group(4) == null) {
            return null;
        }
        int hour = number(parts.group(4));
        String half = parts.group(8);
        if (half == null ? parts.group(5) == null : hour < 1 || hour > 12) {
            throw new DateTimeException("not a time of day");
        }
        if (half != null) {
            hour = hour % 12 + (half.equals("p") ? 12 : 0);
        }
        int nanos = parts.group(7) == null ? 0 : number((parts.group(7) + "00000000").substring(0, 9));
        return LocalTime.of(hour, number(parts.group(5)), number(parts.group(6)), nanos);
    }

    private static @Nullable ZoneOffset offset(Matcher parts) {
        if (parts.group(10) == null) {
            return parts.group(9) == null ? null : ZoneOffset.UTC;
        }
        int sign = parts.group(10).equals("-") ? -1 : 1;
        return ZoneOffset.ofHoursMinutes(sign * number(parts.group(11)), sign * number(parts.group(12)));
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    /** The offsets that this time may have: none if the clocks skip it or its zone is unknown, two if they repeat it. */
    public List<ZoneOffset> offsets(LocalDateTime local, ZoneId declared) {
        if (offset != null) {
            return List.of(offset);
        }
        return zoneName.isEmpty()
                ? declared.getRules().getValidOffsets(local)
                : ZoneNames.offsets(zoneName, local, declared);
    }

    public @Nullable LocalDate under(DateOrder order) {
        return order == DateOrder.DMY ? dayFirst : monthFirst;
    }
}
