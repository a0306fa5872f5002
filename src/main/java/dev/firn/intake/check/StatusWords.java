package dev.firn.intake.check;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.Occurrences;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Statuses;
import dev.firn.intake.Text;
import dev.firn.intake.columns.BoundColumn;
import dev.firn.intake.columns.FeedTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Looks each row's status up in the feed's list. A word that is not there would count nowhere. */
final class StatusWords {
    private static final int MOST_REMEMBERED = 20;

    private final FeedTable table;
    private final Statuses statuses;
    private final int index;
    private final Map<String, Occurrences> unlisted = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Occurrences empty = new Occurrences();
    private boolean hasListed;

    StatusWords(FeedTable table, List<BoundColumn> columns) {
        this.table = table;
        statuses = table.feed().statuses();
        index = statuses.classes().isEmpty() ? -1 : BoundColumn.indexOf(columns, ColumnRole.STATUS);
    }

    /** Takes a live row's values, and returns its class, or empty text if it has none. */
    String add(long line, String[] values) {
        if (index < 0) {
            return "";
        }
        if (Text.isAbsent(values[index])) {
            empty.add(line, "");
            return "";
        }
        String word = values[index];
        String found = statuses.classOf(word).orElse("");
        hasListed |= !found.isEmpty();
        if (found.isEmpty() && (unlisted.size() < MOST_REMEMBERED || unlisted.containsKey(word))) {
            unlisted.computeIfAbsent(word, unused -> new Occurrences()).add(line, word);
        }
        return found;
    }

    /** Lines often leave the status to the first of them. */
    Optional<String> note() {
        if (!empty.any() || !hasListed || table.isLines()) {
            return Optional.empty();
        }
        return Optional.of(Text.count(empty.count(), "row") + " without a status will count as open (first "
                + empty.first() + "); " + ColumnRules.valueFlag(column(), "", Statuses.PAID) + " says otherwise");
    }

    /** {@code command} is the one that was given, to which the refusal adds its guesses. */
    Optional<RefusedFileException> refusal(String command) {
        return unlisted.values().stream().mapToLong(Occurrences::firstLine).min().stream()
                .mapToObj(line -> new RefusedFileException(
                        table.file().path(),
                        line,
                        "unknown-status",
                        "The list of statuses does not have "
                                + Text.list(unlisted.values().stream()
                                        .map(Occurrences::first)
                                        .toList())
                                + ", so it is not known whether such an order is revenue.",
                        "say whether each is PAID, REFUNDED, OPEN or CANCELLED. These are guesses, so check each:\n    "
                                + command
                                + unlisted.keySet().stream()
                                        .map(word -> " "
                                                + ColumnRules.valueFlag(column(), word, statuses.likelyClassOf(word)))
                                        .collect(Collectors.joining())
                                + "\n  For every later file, add the words to the view ops.status_classes and deploy."))
                .findFirst();
    }

    private String column() {
        return String.valueOf(table.feed().nameOf(ColumnRole.STATUS));
    }
}
