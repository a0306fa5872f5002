package dev.firn.review.rehearsal;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A column that rows are made up for, and the values worth trying in it. All of them are text.
 *
 * @param width the most digits or characters that it holds
 */
record MadeUpField(String name, Sort sort, int width, int scale, boolean isOptional, Part part) {
    /** How many keys the ordinary values of an id cover. The last two belong to no row. */
    static final int IDS = 14;

    private static final Pattern ID = Pattern.compile("(?i)(.*_)?(id|key|no|nr)");
    private static final List<String> TIMES = List.of(
            "2024-02-29 00:00:00",
            "2024-02-29 03:30:00",
            "2024-02-29 12:00:00",
            "2024-02-29 23:59:59.999",
            "2024-03-01 00:00:00",
            "2024-03-10 07:30:00",
            "2024-03-31 22:30:00",
            "2024-12-31 23:59:59");
    private static final List<String> AMOUNTS =
            List.of("0.01", "1", "10.005", "19.99", "33.33", "100", "250.5", "1234567.89", "0", "-5");
    private static final List<String> COUNTS = List.of("1", "2", "3", "7", "1000", "0", "-1");

    /** What a column's text has to look like. */
    enum Sort {
        TEXT,
        NUMBER,
        DATE,
        TIMESTAMP,
        TIME,
        BOOLEAN,
        JSON
    }

    /** What a column does in its row. */
    enum Part {
        KEY,
        VERSION,
        DELETED,
        TEXT_KEY,
        LINE_NUMBER,
        CURRENCY,
        OTHER
    }

    /** The value that stands for one key. Ids agree across tables, so that joins find partners. */
    String id(int number) {
        return switch (sort) {
            case DATE, TIMESTAMP -> LocalDate.of(2024, 1, 1).plusDays(number).toString();
            case TIME -> "%02d:%02d:00".formatted(number / 60 % 24, number % 60);
            case BOOLEAN -> String.valueOf(number % 2 == 0);
            case TEXT, NUMBER, JSON ->
                String.valueOf(width - scale > 4 ? 9000 + number : number % (int) Math.pow(10, width - scale));
        };
    }

    /** The higher the rank, the newer. */
    String version(int rank) {
        return sort == Sort.NUMBER ? String.valueOf(rank) : "2025-01-0" + rank + (sort == Sort.DATE ? "" : " 12:00:00");
    }

    /** Whether it refers to rows elsewhere, going by one of the names that its values have. */
    boolean isId(Collection<String> names) {
        return (sort == Sort.TEXT || sort == Sort.NUMBER) && names.stream().anyMatch(ID.asMatchPredicate());
    }

    List<String> ids() {
        return IntStream.rangeClosed(1, IDS).mapToObj(this::id).toList();
    }

    List<String> ordinary() {
        if (isId(List.of(name))) {
            return ids();
        }
        String words = "_" + name.toLowerCase(Locale.ROOT);
        boolean isText = sort == Sort.TEXT;
        // Raw tables often keep dates and numbers as text, and cast them later.
        Sort meant = !isText
                ? sort
                : words.matches(".*_(at|ts|time|timestamp)")
                        ? Sort.TIMESTAMP
                        : words.matches(".*_(date|day)")
                                ? Sort.DATE
                                : words.matches(".*_(amount|price|total|quantity|qty|cost)")
                                        ? Sort.NUMBER
                                        : words.matches("_is_.*") ? Sort.BOOLEAN : sort;
        List<String> values = switch (meant) {
            case TEXT -> List.of("a", "B", "Made up", "made up");
            case NUMBER -> scale > 0 || (isText && !words.matches(".*(quantity|qty)")) ? AMOUNTS : COUNTS;
            case DATE ->
                TIMES.stream().map(time -> time.substring(0, 10)).distinct().toList();
            case TIMESTAMP -> TIMES;
            case TIME -> List.of("00:00:00", "12:30:00", "23:59:59");
            case BOOLEAN -> List.of("true", "false");
            case JSON -> List.of("{}");
        };
        List<String> fitting = values.stream().filter(this::fits).toList();
        return fitting.isEmpty() ? List.of("0") : fitting;
    }

    /** A literal that the SQL compares this column with, and its nearest neighbours. */
    Stream<String> around(String literal) {
        try {
            Stream<String> values = switch (sort) {
                case TEXT -> Stream.of(literal);
                case NUMBER ->
                    Stream.of(-1, 0, 1)
                            .map(step -> new BigDecimal(literal)
                                    .add(BigDecimal.valueOf(step, Math.min(scale, 2)))
                                    .setScale(Math.min(scale, 9), RoundingMode.HALF_UP)
                                    .toPlainString());
                case DATE ->
                    Stream.of(-1, 0, 1)
                            .map(step ->
                                    time(literal).toLocalDate().plusDays(step).toString());
                case TIMESTAMP ->
                    Stream.of(-1, 0, 1)
                            .map(step -> time(literal)
                                    .plusSeconds(step)
                                    .format(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
                                    .replace('T', ' '));
                case TIME, BOOLEAN, JSON -> Stream.empty();
            };
            return values.filter(this::fits).toList().stream();
        } catch (NumberFormatException | DateTimeParseException ofAnotherColumn) {
            return Stream.empty();
        }
    }

    static LocalDateTime time(String text) {
        return text.contains(":")
                ? LocalDateTime.parse(text.replace(' ', 'T'))
                : LocalDate.parse(text).atStartOfDay();
    }

    String widest() {
        return switch (sort) {
            case TEXT ->
                ordinary().contains("a")
                        ? "Ẅ".repeat(Math.min(width, 300))
                        : ordinary().get(0);
            case NUMBER ->
                "9".repeat(Math.max(0, Math.min(width - scale, 16)))
                        + (scale > 0 ? "." + "9".repeat(Math.min(scale, 2)) : "");
            case DATE, TIMESTAMP -> "9000-12-31";
            case TIME, BOOLEAN, JSON -> ordinary().get(0);
        };
    }

    boolean fits(String value) {
        if (sort == Sort.NUMBER) {
            BigDecimal number = new BigDecimal(value).setScale(scale, RoundingMode.HALF_UP);
            return number.precision() <= width;
        }
        return sort != Sort.TEXT || value.length() <= width;
    }
}
