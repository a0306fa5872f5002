package dev.firn.intake.columns;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.FeedSchema;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.FeedColumn;
import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.ReadOptions.Repeats;
import dev.firn.intake.Text;
import dev.firn.intake.format.FileRow;
import dev.firn.intake.value.Currencies;
import dev.firn.intake.value.PlainForms;
import dev.firn.intake.value.WrittenNumber;
import dev.firn.intake.value.WrittenTime;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Guesses which of a file's ignored columns a feed's column may be, from the words of their names and from their
 * values. A guess is shown to the user, and never decides what is loaded.
 */
public final class Guesses {
    // Scores: of a name that is nearly the column's, and the least for which a guess is made.
    private static final int STRONG = 4;
    private static final int LIKELY = 3;
    private static final int POSSIBLE = 1;

    /** Words that speak for a column, with more weight towards the front. */
    private static final List<String> KEY_WORDS = List.of("id", "number", "no", "nr", "ref", "reference", "nummer");

    private static final List<String> DEAL_WORDS = List.of("invoice", "transaction", "receipt", "sale", "sales");
    private static final List<String> TIME_WORDS =
            List.of("purchase", "created", "placed", "sale", "invoice", "date", "datum", "time", "timestamp");
    private static final List<String> MONEY_WORDS = List.of(
            "total", "gross", "brutto", "amount", "revenue", "sales", "value", "betrag", "summe", "price", "net");

    /** Words of a sum that is less than what the buyer paid. */
    private static final List<String> NET_WORDS = List.of("net", "netto", "sub", "excl", "excluding");

    private static final Pattern CLOCK = Pattern.compile("(?i)[0-9]{1,2}:[0-9]{2}(:[0-9.]+)? ?([ap]m)?");

    /** Words that make a column something other than what its other words suggest. */
    private static final List<String> OTHER_WORDS = List.of(
            "tax",
            "discount",
            "fee",
            "refund",
            "refunded",
            "ship",
            "shipping",
            "shipped",
            "delivery",
            "due",
            "replaced",
            "required",
            "update",
            "updated",
            "customer",
            "user",
            "buyer",
            "seller",
            "product",
            "employee",
            "unit");

    private static final Pattern KNOWN_WORD = Pattern.compile(Stream.of(
                    KEY_WORDS,
                    DEAL_WORDS,
                    TIME_WORDS,
                    MONEY_WORDS,
                    NET_WORDS,
                    OTHER_WORDS,
                    List.of("order", "line", "item"))
            .flatMap(List::stream)
            .sorted(Comparator.comparingInt(String::length).reversed())
            .collect(Collectors.joining("|")));
    private static final Pattern TOTAL =
            Pattern.compile("(grand|line|item|invoice|sales?|gross)*(total|gross|amount)+(price|paid|sales|incl.*)?");

    private static final Pattern LINE_NUMBER =
            Pattern.compile("(sales)?(order)?(line(item)?(no|nr|num|number|id)?|position)");
    private static final Pattern LINE_ITEM =
            Pattern.compile(".*sku|(product|item|stock|article|variant)(id|code|no|number|key)|product|asin");

    private final FeedSchema feed;
    private final Header header;
    private final FileLayout layout;
    private final List<FileRow> sample;
    private final Map<Integer, String> guessed = new LinkedHashMap<>();

    Guesses(FeedSchema feed, Header header, FileLayout layout) throws IOException {
        this.feed = feed;
        this.header = header;
        this.layout = layout;
        sample = layout.sample(List.of());
    }

    /** The cells, loaded or not, that seem to tell one line of an order from the next. */
    public static List<Integer> lineCells(FeedSchema feed, Header header) {
        return Stream.of(ColumnRole.LINE_NUMBER, ColumnRole.LINE_ITEM)
                .flatMap(role -> header.has(feed.nameOf(role))
                        ? header.cellsOf(feed.nameOf(role)).stream()
                        : header.ignored()
                                .filter(cell -> suggests(role, header.names().get(cell)))
                                .limit(1)
                                .boxed())
                .toList();
    }

    private static boolean suggests(ColumnRole role, String name) {
        return (role == ColumnRole.LINE_NUMBER ? LINE_NUMBER : LINE_ITEM)
                .matcher(Text.letters(lastStep(name)))
                .matches();
    }

    static String lastStep(String path) {
        return path.replaceFirst(".*\\.(?=[^ ])", "");
    }

    /** The options that would fill the missing columns, and the others that have a likely source. */
    List<String> flags(ReadOptions options) throws IOException {
        Repeats repeats = options.repeats();
        List<String> unknown = new ArrayList<>();
        for (FeedColumn column : header.missing()) {
            boolean found = guess(column, LIKELY) || guessAlternative(column) || guess(column, POSSIBLE);
            if (!found) {
                unknown.add(ColumnRules.mapFlag("Their Column", column.name()));
            }
        }
        guessTotal();
        for (FeedColumn column : feed.columns()) {
            boolean wanted = switch (column.role()) {
                case NONE -> !column.required() && column.kind() != ValueKind.TIMESTAMP;
                case LINE_ITEM, CURRENCY -> true;
                case TEXT_KEY, TOTAL, TIME, LINE_NUMBER, STATUS, SOURCE, OCCASIONAL -> false;
            };
            if (wanted && !isFilled(column.name())) {
                guess(column, LIKELY);
            }
        }
        String lineNumber = feed.nameOf(ColumnRole.LINE_NUMBER);
        boolean lines = repeats != Repeats.LAST_WINS && lineNumber != null && (repeats != null || looksLikeLines());
        if (lines && lineNumber != null && !isFilled(lineNumber)) {
            guess(feed.column(lineNumber).orElseThrow(), LIKELY);
        }
        List<String> flags = new ArrayList<>();
        guessed.forEach((cell, ours) ->
                flags.add(ColumnRules.mapFlag(withClock(cell, ours), lines ? inLines(cell, ours) : ours)));
        flags.addAll(new SaleGuesses(feed, options, layout, guessed.keySet()).flags());
        flags.addAll(unknown);
        if (lines && repeats == null) {
            flags.add("--lines");
        }
        return flags;
    }

    /** A cell's heading, joined with that of the time of day if it is a bare date and the file has one. */
    private String withClock(int cell, String ours) {
        boolean isBareDate = feed.column(ours).orElseThrow().kind() == ValueKind.TIMESTAMP
                && values(cell).stream().noneMatch(text -> text.contains(":"));
        return layout.names().get(cell)
                + IntStream.range(0, isBareDate ? layout.names().size() : 0)
                        .filter(other ->
                                header.isIgnored(other) && !values(other).isEmpty())
                        .filter(other -> values(other).stream().allMatch(CLOCK.asMatchPredicate()))
                        .boxed()
                        .min(Comparator.comparingInt(other -> Math.abs(other - cell - 1)))
                        .map(other -> "+" + layout.names().get(other))
                        .orElse("");
    }

    /** The feed's column for an unread total, by its heading, in a file that lacks nothing. Mostly there is none. */
    Map<String, String> total(boolean isLines) {
        guessTotal();
        Map<String, String> mapping = new LinkedHashMap<>();
        guessed.forEach((cell, ours) -> mapping.put(layout.names().get(cell), isLines ? inLines(cell, ours) : ours));
        return mapping;
    }

    /** Where the sum would be a quantity times a price, finds a total that differs from that, as by tax. */
    private void guessTotal() {
        for (FeedColumn sum : feed.columns()) {
            List<Integer> factors = sum.alternative().stream()
                    .flatMap(name -> header.cellsOf(name).stream())
                    .toList();
            if (sum.kind() == ValueKind.MONEY
                    && factors.size() == 2
                    && !isFilled(sum.name())
                    && !header.has(feed.nameOf(ColumnRole.TOTAL))) {
                header.ignored()
                        .filter(cell -> fits(sum, cell) && sharesRows(cell))
                        .filter(cell -> TOTAL.matcher(
                                        Text.letters(lastStep(layout.names().get(cell))))
                                .matches())
                        .filter(cell -> sample.stream()
                                .anyMatch(row -> Math.abs(number(row, cell)
                                                - number(row, factors.get(0)) * number(row, factors.get(1)))
                                        > 0.011))
                        .findFirst()
                        .ifPresent(cell -> guessed.put(cell, sum.name()));
            }
        }
    }

    /** Roughly, under whichever decimal mark it fits; NaN if it is no number. */
    private static double number(FileRow row, int cell) {
        WrittenNumber number = WrittenNumber.parse(row.text(cell), ValueKind.MONEY);
        BigDecimal value = number == null ? null : number.withPoint() == null ? number.withComma() : number.withPoint();
        return value == null ? Double.NaN : value.doubleValue();
    }

    private boolean isFilled(String column) {
        return header.has(column) || guessed.containsValue(column);
    }

    private boolean guessAlternative(FeedColumn column) {
        Map<Integer, String> before = new LinkedHashMap<>(guessed);
        if (column.alternative().size() > 1
                && column.alternative().stream()
                        .allMatch(name ->
                                isFilled(name) || guess(feed.column(name).orElseThrow(), LIKELY))) {
            return true;
        }
        guessed.keySet().retainAll(before.keySet());
        return false;
    }

    private boolean guess(FeedColumn column, int leastScore) {
        Optional<Integer> best = header.ignored()
                .filter(cell -> !guessed.containsKey(cell) && sharesRows(cell))
                .filter(cell -> fits(column, cell) && score(column, cell) >= leastScore)
                .boxed()
                .max(Comparator.comparingDouble((Integer cell) -> score(column, cell))
                        .thenComparing(cell -> -cell));
        best.ifPresent(cell -> guessed.put(cell, column.name()));
        return best.isPresent();
    }

    /** Whether the cell is in no array, or in the one that the guesses so far are in. */
    private boolean sharesRows(int cell) {
        String array = layout.source().arrayOf(cell);
        return array.isEmpty()
                || guessed.keySet().stream()
                        .map(layout.source()::arrayOf)
                        .allMatch(other -> other.isEmpty() || other.equals(array));
    }

    private List<String> values(int cell) {
        return ImpliedRules.values(sample, cell);
    }

    private boolean fits(FeedColumn column, int cell) {
        List<String> values = values(cell);
        long readable = values.stream()
                .filter(text -> switch (column.kind()) {
                    case TEXT, VARIANT -> true;
                    case WHOLE ->
                        column.name().equals(feed.key()) || WrittenNumber.parse(text, ValueKind.WHOLE) != null;
                    case MONEY, DECIMAL -> WrittenNumber.parse(text, ValueKind.MONEY) != null;
                    case TIMESTAMP -> WrittenTime.parse(text) != null;
                    case BOOLEAN -> PlainForms.truth(text) != null;
                    case CURRENCY -> !Currencies.named(text).isEmpty();
                })
                .count();
        return sample.isEmpty() || 2 * readable > values.size();
    }

    private double score(FeedColumn column, int cell) {
        String path = layout.names().get(cell);
        String name = layout.source().names().isEmpty() ? path : lastStep(path);
        if (column.role() == ColumnRole.LINE_NUMBER || column.role() == ColumnRole.LINE_ITEM) {
            return suggests(column.role(), name) ? STRONG : 0;
        }
        List<String> words = words(name);
        List<String> own = Text.words(column.name());
        long strangers = words.stream()
                .filter(word -> OTHER_WORDS.contains(word) && !own.contains(word))
                .count();
        double score = (isNamedLike(name, words, column) ? STRONG : 0) - 5.0 * strangers - 0.1 * words.size();
        double topic =
                words.stream().anyMatch(word -> word.length() > 3 && feed.name().startsWith(word)) ? 2 : 0;
        if (column.name().equals(feed.key())) {
            double deal = words.stream().anyMatch(DEAL_WORDS::contains) ? 1 : 0;
            return score
                    + topic
                    + deal
                    + weight(KEY_WORDS, words)
                    - (layout.source().arrayOf(cell).isEmpty() && !suggests(ColumnRole.LINE_NUMBER, name) ? 0 : 3);
        }
        if (column.required() && column.kind() == ValueKind.TIMESTAMP) {
            return score + topic + weight(TIME_WORDS, words) + 1.5;
        }
        if (column.isRequiredSum()) {
            boolean hasCents = values(cell).stream().anyMatch(text -> text.matches(".*[.,][0-9]{2}\\D*"));
            return score
                    + weight(MONEY_WORDS, words)
                    + (hasCents ? 1.5 : 0)
                    - (words.stream().anyMatch(NET_WORDS::contains) ? 1.5 : 0);
        }
        return score + topic / 4;
    }

    /** A name's words, also where it runs known ones together, as ORDERNUMBER does. */
    private static List<String> words(String name) {
        return Text.words(name.replace("#", " number")).stream()
                .flatMap(word -> {
                    List<String> parts = KNOWN_WORD
                            .matcher(word)
                            .results()
                            .map(MatchResult::group)
                            .toList();
                    return String.join("", parts).equals(word) ? parts.stream() : Stream.of(word);
                })
                .toList();
    }

    /** Nearly the column's name, or with its abbreviation, such as qty, as one of several words. */
    private static boolean isNamedLike(String name, List<String> words, FeedColumn column) {
        String wanted = Text.letters(column.name());
        String written = Text.letters(name);
        boolean isScrap = !column.required() && wanted.contains(written) && 2 * written.length() <= wanted.length();
        return (Spelling.isNear(written, wanted) && !isScrap)
                || words.stream().anyMatch(word -> word.matches("[^aeiou]{3}") && Spelling.isNear(word, wanted));
    }

    private static double weight(List<String> known, List<String> words) {
        return words.stream()
                .filter(known::contains)
                .mapToDouble(word -> 3.5 - 2.5 * known.indexOf(word) / known.size())
                .max()
                .orElse(0);
    }

    /** Whether the rows come from an array, or some share an id and differ as lines do. */
    private boolean looksLikeLines() {
        List<Integer> lineCells = lineCells(feed, header);
        return guessed.keySet().stream()
                        .anyMatch(cell -> !layout.source().arrayOf(cell).isEmpty())
                || byKey().stream()
                        .anyMatch(rows -> lineCells.stream()
                                .anyMatch(cell -> rows.stream()
                                                .map(row -> row.text(cell))
                                                .distinct()
                                                .count()
                                        > 1));
    }

    private Collection<List<FileRow>> byKey() {
        List<Integer> cells = Stream.concat(
                        header.cellsOf(feed.key()).stream(),
                        guessed.keySet().stream().filter(cell -> feed.key().equals(guessed.get(cell))))
                .toList();
        return cells.isEmpty()
                ? List.of()
                : sample.stream()
                        .collect(Collectors.groupingBy(row -> row.text(cells.get(0))))
                        .values();
    }

    /** A sum that an order's lines all repeat, or that only the first has, is its total and must not be added up. */
    private String inLines(int cell, String ours) {
        String total = feed.nameOf(ColumnRole.TOTAL);
        boolean isSum =
                feed.column(ours).filter(column -> column.isRequiredSum()).isPresent();
        boolean isShared = layout.source().arrayOf(cell).isEmpty()
                && byKey().stream()
                        .allMatch(rows -> rows.stream()
                                        .map(row -> row.text(cell))
                                        .filter(text -> !text.isEmpty())
                                        .distinct()
                                        .count()
                                < 2);
        return total != null && isSum && isShared ? total : ours;
    }
}
