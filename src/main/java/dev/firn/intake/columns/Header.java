package dev.firn.intake.columns;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.FeedSchema;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.FeedColumn;
import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.ReadOptions.Repeats;
import dev.firn.intake.Text;
import dev.firn.intake.value.Currencies;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row read as column names, matched with a feed's columns. */
public final class Header {
    private static final int LONGEST_NAME = 255;

    private final FeedSchema feed;
    private final ColumnRules rules;
    private final List<String> names;
    private final List<String> letters;
    private final Map<String, List<Integer>> cells = new HashMap<>();
    private final BitSet taken = new BitSet();
    private final BitSet leftOut = new BitSet();
    private final Map<String, List<BoundColumn.Term>> terms = new HashMap<>();
    private final Set<String> usedMappings = new HashSet<>();
    private final List<String> duplicates = new ArrayList<>();

    /** The rules have to be {@linkplain ColumnRules#spelledAs spelled as the feed's}. */
    public Header(FeedSchema feed, ReadOptions options, List<String> names) {
        this.feed = feed;
        this.rules = options.rules();
        this.names = names;
        letters = names.stream().map(name -> Text.letters(shortened(name))).toList();
        rules.mapping().forEach(this::map);
        // A column that --map fills is not also filled by the header that has its name.
        List<FeedColumn> unmapped = feed.columns().stream()
                .filter(column -> !cells.containsKey(column.name()))
                .toList();
        matchByName(
                unmapped.stream()
                        .filter(column -> column.role() != ColumnRole.TOTAL)
                        .toList(),
                name -> name);
        // A total is not even looked at where the rows have amounts of their own, unless they are lines.
        if (options.repeats() == Repeats.LINES || lacksMoney()) {
            matchByName(
                    unmapped.stream()
                            .filter(column -> column.role() == ColumnRole.TOTAL)
                            .toList(),
                    name -> name);
        }
        if (lacksMoney()) {
            matchByName(
                    unmapped.stream()
                            .filter(column -> column.kind() == ValueKind.MONEY && !has(column.name()))
                            .toList(),
                    Currencies::withoutCurrency);
        }
        String currency = feed.nameOf(ColumnRole.CURRENCY);
        if (currency != null && !cells.containsKey(currency)) {
            currencyCell().ifPresent(cell -> fill(currency, List.of(cell)));
        }
    }

    private static String shortened(String name) {
        return name.length() > LONGEST_NAME ? "" : name;
    }

    private void map(String theirs, String ours) {
        for (List<Integer> found : locate(theirs)) {
            usedMappings.add(theirs);
            if (ours.equals(ColumnRules.LEAVE_OUT)) {
                found.forEach(taken::set);
                found.forEach(leftOut::set);
            } else if (ColumnRules.isTerm(ours)) {
                found.forEach(taken::set);
                found.forEach(cell -> terms.computeIfAbsent(ours.substring(1), unused -> new ArrayList<>())
                        .add(new BoundColumn.Term(cell, ours.startsWith("-"))));
            } else {
                fill(ours, found);
            }
        }
    }

    /** Each way to fill a column from this name: a cell of that name, or else several joined by plus signs. */
    private List<List<Integer>> locate(String name) {
        List<List<Integer>> parts =
                Stream.of(name.split("\\+", -1)).map(this::cellsNamed).toList();
        if (!names.contains(Text.tidy(name))
                && parts.size() > 1
                && parts.stream().allMatch(part -> part.size() == 1)) {
            return List.of(parts.stream().map(part -> part.get(0)).toList());
        }
        return cellsNamed(name).stream().map(List::of).toList();
    }

    /** The cells spelt exactly so or, failing that, with the same letters. */
    private List<Integer> cellsNamed(String name) {
        String tidy = Text.tidy(name);
        String wanted = Text.letters(name);
        boolean exact = names.contains(tidy) || wanted.isEmpty();
        return IntStream.range(0, names.size())
                .filter(cell ->
                        exact ? names.get(cell).equals(tidy) : letters.get(cell).equals(wanted))
                .boxed()
                .toList();
    }

    private void matchByName(List<FeedColumn> columns, UnaryOperator<String> reduction) {
        Map<String, String> spellings = new HashMap<>();
        for (FeedColumn column : columns) {
            spellings.put(Text.letters(column.name()), column.name());
            column.formerNames().forEach(former -> spellings.putIfAbsent(Text.letters(former), column.name()));
            column.names().forEach(name -> spellings.putIfAbsent(sortedWords(name), column.name()));
        }
        for (int cell = taken.nextClearBit(0);
                cell < names.size() && !columns.isEmpty();
                cell = taken.nextClearBit(cell + 1)) {
            String name = reduction.apply(shortened(names.get(cell)));
            String column = spellings.getOrDefault(Text.letters(name), spellings.get(sortedWords(name)));
            if (column != null) {
                fill(column, List.of(cell));
            }
        }
    }

    private static String sortedWords(String name) {
        return Text.words(name).stream().sorted().collect(Collectors.joining(" "));
    }

    private void fill(String column, List<Integer> found) {
        List<Integer> earlier = cells.putIfAbsent(column, found);
        if (earlier == null) {
            found.forEach(taken::set);
        } else {
            duplicates.add(describeDuplicate(earlier.get(0), found.get(0)) + " are both " + column + ".");
        }
    }

    private String describeDuplicate(int one, int other) {
        return "Columns " + (Math.min(one, other) + 1) + " and " + (Math.max(one, other) + 1)
                + " have duplicate headers: " + Text.quoted(names.get(one)) + " and " + Text.quoted(names.get(other));
    }

    private boolean lacksMoney() {
        return missing().stream().anyMatch(column -> column.kind() == ValueKind.MONEY);
    }

    public List<String> names() {
        return names;
    }

    /** Whether the file has a column of this name, or all of those that it joins. */
    public boolean hasHeader(String name) {
        return !locate(name).isEmpty();
    }

    /** Whether this key of the mapping names a column here. */
    public boolean uses(String theirs) {
        return usedMappings.contains(theirs);
    }

    /** The cells that fill a column of the feed. */
    public List<Integer> cellsOf(@Nullable String column) {
        return cells.getOrDefault(column, List.of());
    }

    List<BoundColumn.Term> termsOf(String column) {
        return terms.getOrDefault(column, List.of());
    }

    /** The cells that a filter on this name reads: the file's own column, or else the one that fills the feed's. */
    public List<Integer> cellsCalled(String name) {
        return locate(name).stream()
                .findFirst()
                .orElseGet(() -> cellsOf(feed.column(name).map(FeedColumn::name).orElse(null)));
    }

    /** The cells that a rule leaves out. */
    List<Integer> leftOut() {
        return leftOut.stream().boxed().toList();
    }

    /** Whether cells or a constant fill a column of the feed. */
    public boolean has(@Nullable String column) {
        return cells.containsKey(column) || (column != null && rules.constants().containsKey(column));
    }

    boolean isIgnored(int cell) {
        return !taken.get(cell);
    }

    /** The cells that no column takes and no rule leaves out. */
    IntStream ignored() {
        return IntStream.range(0, names.size()).filter(this::isIgnored);
    }

    /** The first cell that states a currency and that no rule has left out. */
    Optional<Integer> currencyCell() {
        return IntStream.range(0, names.size())
                .filter(cell -> Currencies.isColumn(letters.get(cell)))
                .filter(cell -> isIgnored(cell) || cells.containsValue(List.of(cell)))
                .boxed()
                .findFirst();
    }

    /** How many of the feed's columns it fills. */
    public int matches() {
        return cells.size();
    }

    /** The required columns that are not there, and for which nothing stands in. */
    public List<FeedColumn> missing() {
        return feed.columns().stream()
                .filter(column -> column.required() && !isCovered(column))
                .toList();
    }

    /** Whether the file can be loaded, perhaps only if every row is a deletion. */
    public boolean isEnough() {
        return missing().isEmpty()
                || (has(feed.deletion())
                        && missing().stream().noneMatch(column -> column.name().equals(feed.key())));
    }

    private boolean isCovered(FeedColumn column) {
        return feed.waysToFill(column).stream().anyMatch(way -> way.stream().allMatch(this::has));
    }

    /** Says which two cells have one name, or fill one column. */
    Optional<String> duplicate() {
        Map<String, Integer> seen = new HashMap<>();
        for (int cell = 0; duplicates.isEmpty() && cell < names.size(); cell++) {
            Integer earlier = seen.put(names.get(cell), cell);
            if (earlier != null && !names.get(cell).isEmpty() && isIgnored(cell)) {
                return Optional.of(describeDuplicate(earlier, cell) + ".");
            }
        }
        return duplicates.stream().findFirst();
    }

    /** Names the columns that only the file has and those that only the feed has, among the first cells. */
    List<String> notes(int width, boolean withSuggestions) {
        List<String> ignored = IntStream.range(0, width)
                .filter(this::isIgnored)
                .mapToObj(cell -> names.get(cell).isEmpty()
                        ? "column " + (cell + 1) + " (no name)"
                        : Text.quoted(names.get(cell)))
                .toList();
        List<String> absent = feed.columns().stream()
                .filter(column -> !isCovered(column) && !isSpareName(column) && !column.isOccasional())
                .map(FeedColumn::name)
                .toList();
        List<String> notes = new ArrayList<>();
        if (!ignored.isEmpty()) {
            notes.add("ignored columns: " + Text.list(ignored));
        }
        if (!absent.isEmpty()) {
            notes.add("absent columns: " + Text.list(absent));
        }
        for (String column : withSuggestions ? absent : List.<String>of()) {
            // A likely status is refused, with more to go by than its spelling.
            nearMiss(column)
                    .filter(name -> !column.equals(feed.nameOf(ColumnRole.STATUS)))
                    .ifPresent(name -> notes.add("did you mean " + ColumnRules.mapFlag(name, column) + "?"));
        }
        return notes;
    }

    private boolean isSpareName(FeedColumn spare) {
        return feed.columns().stream()
                .anyMatch(column -> has(column.name()) && column.alternative().equals(List.of(spare.name())));
    }

    /** The ignored header most like this column, if one is like it. */
    private Optional<String> nearMiss(String column) {
        String wanted = Text.letters(column);
        return ignored()
                .filter(cell -> Spelling.isNear(letters.get(cell), wanted))
                .boxed()
                .min(Comparator.comparingInt(cell -> Spelling.distance(letters.get(cell), wanted)))
                .map(names::get);
    }
}
