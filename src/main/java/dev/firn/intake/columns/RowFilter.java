package dev.firn.intake.columns;

import dev.firn.intake.Text;
import dev.firn.intake.format.FileRow;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rows that {@code --where} keeps: those that have, in each column that it names, one of that column's words. */
final class RowFilter {
    private record Condition(List<Integer> cells, List<String> words) {
        String text(FileRow row) {
            return cells.stream()
                    .map(row::text)
                    .collect(Collectors.joining(" "))
                    .strip();
        }
    }

    private static final int MOST_REMEMBERED = 20;

    private final List<Condition> conditions;
    private final Set<String> unwantedWords = new TreeSet<>();
    private String lastKey = "";
    private boolean keptLast;

    /** A column that the file lacks sets no condition, as a profile may name more than one export has. */
    RowFilter(Header header, Map<String, List<String>> filters) {
        conditions = new TreeMap<>(filters)
                .entrySet().stream()
                        .map(filter -> new Condition(
                                header.cellsCalled(filter.getKey()),
                                filter.getValue().stream()
                                        .map(Text::tidy)
                                        .sorted()
                                        .toList()))
                        .filter(condition -> !condition.cells.isEmpty())
                        .toList();
    }

    boolean keepsAll() {
        return conditions.isEmpty();
    }

    List<Integer> cells() {
        return conditions.stream()
                .flatMap(condition -> condition.cells.stream())
                .toList();
    }

    /**
     * Takes the rows in their order. Many exports give an order's own columns on its first line only, so an empty cell
     * goes with the line above.
     *
     * @param key in a file of lines, the row's; otherwise empty
     */
    boolean keeps(FileRow row, String key) {
        boolean followsKept = keptLast && !key.isEmpty() && key.equals(lastKey);
        lastKey = key;
        Optional<String> unwanted = conditions.stream()
                .flatMap(condition -> Stream.of(condition.text(row))
                        .filter(text -> !(followsKept && text.isEmpty())
                                && condition.words.stream().noneMatch(word -> Text.fits(text, word))))
                .findFirst();
        unwanted.filter(text -> !text.isEmpty() && unwantedWords.size() < MOST_REMEMBERED)
                .ifPresent(unwantedWords::add);
        keptLast = unwanted.isEmpty();
        return keptLast;
    }

    /** The first words for which it has left a row out, so that a kind of sale among them is noticed. */
    Set<String> unwantedWords() {
        return unwantedWords;
    }

    /** Differs between filters that keep other rows. */
    String identity() {
        return conditions.stream()
                .map(condition -> " " + condition.cells + condition.words)
                .collect(Collectors.joining());
    }
}
