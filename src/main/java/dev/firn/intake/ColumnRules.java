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
 * @param mapping the feed's column for a header, a path, or several joined by {@code +}
 * @param constants by the feed's column, the value for a file that lacks it
 * @param words by the feed's column, what to write in place of each of the file's words
 */
public record ColumnRules(
        Map<String, String> mapping, Map<String, String> constants, Map<String, Map<String, String>> words) {
    public static final ColumnRules NONE = new ColumnRules(Map.of(), Map.of(), Map.of());

    /** In place of a feed's column: the file's column is not loaded, whatever it is called. */
    public static final String LEAVE_OUT = "-";

    public ColumnRules {
        mapping = Collections.unmodifiableMap(new LinkedHashMap<>(mapping));
        constants = Collections.unmodifiableMap(new LinkedHashMap<>(constants));
        words = Collections.unmodifiableMap(new LinkedHashMap<>(words));
    }

    /** These rules, and then those of {@code weaker} that concern other columns and other words. */
    public ColumnRules over(ColumnRules weaker) {
        Set<String> filled = Stream.concat(mapping.values().stream(), constants.keySet().stream())
                .filter(ours -> !ours.equals(LEAVE_OUT))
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
        return new ColumnRules(allMapping, allConstants, allWords);
    }

    /** The same rules with the feed's own spelling of each column, which has to exist. */
    public ColumnRules spelledAs(FeedSchema feed) {
        Map<String, String> newMapping = new LinkedHashMap<>();
        Map<String, String> newConstants = new LinkedHashMap<>();
        Map<String, Map<String, String>> newWords = new LinkedHashMap<>();
        mapping.forEach((theirs, ours) -> newMapping.put(
                theirs, ours.equals(LEAVE_OUT) ? ours : column(feed, ours, "--map " + theirs + "=" + ours)));
        constants.forEach((ours, value) -> newConstants.put(column(feed, ours, "--set " + ours + "=" + value), value));
        words.forEach((ours, pairs) -> newWords.put(column(feed, ours, "--value " + ours), pairs));
        return new ColumnRules(newMapping, newConstants, newWords);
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
        words.forEach((ours, pairs) ->
                pairs.forEach((from, to) -> flags.add("--value " + Text.shellWord(ours + ":" + from + "=" + to))));
        return flags;
    }

    public static String mapFlag(String theirs, String ours) {
        return "--map " + Text.shellWord(theirs + "=" + ours);
    }
}
