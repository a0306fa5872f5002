package dev.firn.intake;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A row read as column names, matched with a feed's columns. */
final class Header {
    private static final Pattern NOT_A_WORD = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");
    private static final Pattern WORD_START = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})");
    private static final int LONGEST_NAME = 255;

    private final Feed feed;
    private final List<String> names;
    private final List<@Nullable String> targets = new ArrayList<>();
    private final List<String> usedMappings = new ArrayList<>();

    Header(Feed feed, Map<String, String> mapping, List<String> names) {
        this.feed = feed;
        this.names = names;
        names.forEach(name -> targets.add(null));
        mapping.forEach((theirs, ours) -> {
            for (int cell : cellsNamed(theirs)) {
                targets.set(cell, ours);
                usedMappings.add(theirs);
            }
        });
        // A column that --map fills is not also filled by the header that has its name.
        Map<String, String> unmapped = new HashMap<>();
        for (String column : feed.columnNames()) {
            if (!has(column)) {
                unmapped.put(letters(column), column);
                unmapped.putIfAbsent(sortedWords(column), column);
            }
        }
        for (int cell = 0; cell < names.size(); cell++) {
            String name = names.get(cell);
            if (targets.get(cell) == null && name.length() <= LONGEST_NAME) {
                targets.set(cell, unmapped.getOrDefault(letters(name), unmapped.get(sortedWords(name))));
            }
        }
    }

    /** The cells spelt exactly so or, failing that, with the same letters. */
    private List<Integer> cellsNamed(String name) {
        String tidy = Text.tidy(name);
        String letters = letters(name);
        boolean exact = names.contains(tidy) || letters.isEmpty();
        return IntStream.range(0, names.size())
                .filter(cell -> exact
                        ? names.get(cell).equals(tidy)
                        : letters(names.get(cell)).equals(letters))
                .boxed()
                .toList();
    }

    /** What is left of a name without its case, spacing and punctuation. */
    static String letters(String name) {
        return NOT_A_WORD
                .matcher(Normalizer.normalize(name, Normalizer.Form.NFKC))
                .replaceAll("")
                .toLowerCase(Locale.ROOT);
    }

    private static String sortedWords(String name) {
        String[] words =
                NOT_A_WORD.split(WORD_START.matcher(name).replaceAll(" ").toLowerCase(Locale.ROOT), -1);
        Arrays.sort(words);
        return String.join(" ", words).strip();
    }

    List<String> names() {
        return names;
    }

    /** The keys of the mapping that name a column here. */
    List<String> usedMappings() {
        return usedMappings;
    }

    /** The cell that holds a column of the feed, or -1. */
    int cellOf(@Nullable String column) {
        return column == null ? -1 : targets.indexOf(column);
    }

    boolean has(@Nullable String column) {
        return cellOf(column) >= 0;
    }

    long matches() {
        return feed.columnNames().stream().filter(this::has).count();
    }

    /** The required columns that are not there, and for which nothing stands in. */
    List<Feed.Column> missing() {
        return feed.columns().stream()
                .filter(column -> column.required() && !isCovered(column))
                .toList();
    }

    private boolean isCovered(Feed.Column column) {
        return has(column.name())
                || (!column.alternative().isEmpty()
                        && column.alternative().stream().allMatch(this::has));
    }

    /** Says which two cells have one name, or fill one column. */
    Optional<String> duplicate() {
        Map<String, Integer> seen = new HashMap<>();
        for (int cell = 0; cell < names.size(); cell++) {
            String target = targets.get(cell);
            String name = names.get(cell);
            Integer earlier = seen.put(target == null ? " " + name : target, cell);
            if (earlier != null && !name.isEmpty()) {
                return Optional.of("Columns " + (earlier + 1) + " and " + (cell + 1) + " have duplicate headers: "
                        + Text.quoted(names.get(earlier)) + " and " + Text.quoted(name)
                        + (target == null ? "." : " are both " + target + "."));
            }
        }
        return Optional.empty();
    }

    /** Names the columns that only the file has and those that only the feed has, among the first cells. */
    List<String> notes(int width) {
        List<String> ignored = new ArrayList<>();
        for (int cell = 0; cell < width; cell++) {
            String name = cell < names.size() ? names.get(cell) : "";
            if (name.isEmpty() && (cell >= names.size() || targets.get(cell) == null)) {
                ignored.add("column " + (cell + 1) + " (no name)");
            } else if (targets.get(cell) == null) {
                ignored.add(Text.quoted(name));
            }
        }
        List<String> absent = feed.columns().stream()
                .filter(column -> !isCovered(column) && !isSpareName(column))
                .map(Feed.Column::name)
                .toList();
        List<String> notes = new ArrayList<>();
        if (!ignored.isEmpty()) {
            notes.add("ignored columns: " + Text.list(ignored));
        }
        if (!absent.isEmpty()) {
            notes.add("absent columns: " + Text.list(absent));
        }
        absent.forEach(column -> nearMiss(column).ifPresent(flag -> notes.add("did you mean " + flag + "?")));
        return notes;
    }

    private boolean isSpareName(Feed.Column spare) {
        return feed.columns().stream()
                .anyMatch(column -> has(column.name()) && column.alternative().equals(List.of(spare.name())));
    }

    /** The option that maps the ignored header most like this column, if one is like it. */
    Optional<String> nearMiss(String column) {
        String wanted = letters(column);
        return IntStream.range(0, names.size())
                .filter(cell -> targets.get(cell) == null && names.get(cell).length() <= LONGEST_NAME)
                .mapToObj(names::get)
                .filter(name -> Spelling.isNear(letters(name), wanted))
                .min(Comparator.comparingInt(name -> Spelling.distance(letters(name), wanted)))
                .map(name -> "--map '" + Text.printable(name).replace("'", "'\\''") + "=" + column + "'");
    }
}
