package dev.firn.intake;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a file's columns become the feed's.
 *
 * @param mapping the feed's column for a header, a path, or several joined by {@code +}. With a sign before the feed's
 *     column, the header is a {@linkplain #isTerm term} of it
 * @param constants by the feed's column, the value for a file that lacks it
 * @param words by the feed's column, what to write in place of each of the file's words
 * @param filters by header, the words of which a row must have one to be loaded
 */
public record ColumnRules(
        Map<String, String> mapping,
        Map<String, String> constants,
        Map<String, Map<String, String>> words,
        Map<String, List<String>> filters) {
    public static final ColumnRules NONE = new ColumnRules(Map.of(), Map.of(), Map.of());

    /** In place of a feed's column: the file's column is not loaded, whatever it is called. */
    public static final String LEAVE_OUT = "-";

    public ColumnRules {
        mapping = Collections.unmodifiableMap(new LinkedHashMap<>(mapping));
        constants = Collections.unmodifiableMap(new LinkedHashMap<>(constants));
        words = Collections.unmodifiableMap(new LinkedHashMap<>(words));
        filters = Collections.unmodifiableMap(new LinkedHashMap<>(filters));
    }

    /** Rules that load every row. */
    public ColumnRules(
            Map<String, String> mapping, Map<String, String> constants, Map<String, Map<String, String>> words) {
        this(mapping, constants, words, Map.of());
    }

    /** Whether a mapping's target, such as {@code +amount} or {@code -amount}, adds to a sum or takes from it. */
    public static boolean isTerm(String ours) {
        return ours.length() > 1 && (ours.startsWith("+") || ours.startsWith("-"));
    }

    /** Whether a value or a column of the file is named for this column of the feed. */
    public boolean fills(String column) {
        return mapping.containsValue(column) || constants.containsKey(column);
    }

    /** These rules, and then those of {@code weaker} that concern other columns and other words. */
    public ColumnRules over(ColumnRules weaker) {
        Set<String> filled = Stream.concat(mapping.values().stream(), constants.keySet().stream())
                .filter(ours -> !ours.equals(LEAVE_OUT) && !isTerm(ours))
                .map(Text::letters)
                .collect(Collectors.toSet());
        Set<String> taken = mapping.keySet().stream().map(Text::letters).collect(Collectors.toSet());
        Map<String, String> allMapping = new LinkedHashMap<>(mapping);
        weaker.mapping.forEach((theirs, ours) -> {
            if (!filled.contains(Text.letters(ours)) && !taken.contains(Text.letters(theirs))) {
                allMapping.put(theirs, ours);
            }
        });
        Map<String, String> allConstants = new LinkedHashMap<>(weaker.constants);
        allConstants.keySet().removeIf(ours -> filled.contains(Text.letters(ours)));
        allConstants.putAll(constants);
        Map<String, Map<String, String>> allWords = new LinkedHashMap<>();
        for (ColumnRules rules : List.of(weaker, this)) {
            rules.words.forEach((ours, pairs) -> allWords.computeIfAbsent(ours, unused -> new LinkedHashMap<>())
                    .putAll(pairs));
        }
        Map<String, List<String>> allFilters = new LinkedHashMap<>(weaker.filters);
        filters.keySet()
                .forEach(own -> allFilters
                        .keySet()
                        .removeIf(theirs -> Text.letters(theirs).equals(Text.letters(own))));
        allFilters.putAll(filters);
        return new ColumnRules(allMapping, allConstants, allWords, allFilters);
    }

    /** The same rules with the feed's own spelling of each column, which has to exist. */
    public ColumnRules spelledAs(FeedSchema feed) {
        Map<String, String> newMapping = new LinkedHashMap<>();
        Map<String, String> newConstants = new LinkedHashMap<>();
        Map<String, Map<String, String>> newWords = new LinkedHashMap<>();
        mapping.forEach((theirs, ours) -> newMapping.put(theirs, target(feed, ours, "--map " + theirs + "=" + ours)));
        constants.forEach((ours, value) -> newConstants.put(column(feed, ours, "--set " + ours + "=" + value), value));
        words.forEach((ours, pairs) -> newWords.put(column(feed, ours, "--value " + ours), pairs));
        return new ColumnRules(newMapping, newConstants, newWords, filters);
    }

    private static String target(FeedSchema feed, String ours, String option) {
        if (!isTerm(ours)) {
            return ours.equals(LEAVE_OUT) ? ours : column(feed, ours, option);
        }
        String name = column(feed, ours, option);
        if (feed.column(name).orElseThrow().kind() != FeedSchema.ValueKind.MONEY) {
            throw new RefusedFileException(
                    option,
                    "bad-mapping",
                    name + " is no sum of money, so nothing can be added to it.",
                    "leave out the sign.");
        }
        return ours.charAt(0) + name;
    }

    /** Whether the feed has every column that these rules fill. */
    public boolean suits(FeedSchema feed) {
        return Stream.of(mapping.values(), constants.keySet(), words.keySet())
                .flatMap(Collection::stream)
                .allMatch(ours -> ours.equals(LEAVE_OUT) || feed.column(ours).isPresent());
    }

    private static String column(FeedSchema feed, String ours, String option) {
        return feed.column(ours)
                .orElseThrow(() -> new RefusedFileException(
                        option,
                        "bad-mapping",
                        "The feed " + feed.name() + " has no column " + Text.quoted(ours) + ". It has "
                                + String.join(", ", feed.columnNames()) + ".",
                        "name one of those. --map has the file's name first: --map 'Their Column=" + feed.key() + "'."))
                .name();
    }

    /** The options that state these rules, quoted for a shell. */
    public List<String> flags() {
        List<String> flags = new ArrayList<>();
        mapping.forEach((theirs, ours) -> flags.add(mapFlag(theirs, ours)));
        constants.forEach((ours, value) -> flags.add("--set " + Text.shellWord(ours + "=" + value)));
        words.forEach((ours, pairs) -> pairs.forEach((from, to) -> flags.add(valueFlag(ours, from, to))));
        filters.forEach((theirs, kept) -> kept.forEach(word -> flags.add(whereFlag(theirs, word))));
        return flags;
    }

    public static String valueFlag(String ours, String word, String replacement) {
        // A line break cannot be typed there.
        return "--value " + Text.shellWord(ours + ":" + word.replaceAll("\\p{Cntrl}", "*") + "=" + replacement);
    }

    public static String whereFlag(String theirs, String word) {
        return "--where " + Text.shellWord(theirs + "=" + word);
    }

    public static String mapFlag(String theirs, String ours) {
        return "--map " + Text.shellWord(theirs + "=" + ours);
    }
}
