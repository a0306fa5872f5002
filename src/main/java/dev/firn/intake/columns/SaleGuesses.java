package dev.firn.intake.columns;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.FeedSchema;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.FeedColumn;
import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.Progress;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.Statuses;
import dev.firn.intake.Text;
import dev.firn.intake.format.FileRow;
import dev.firn.intake.format.RowCursor;
import dev.firn.intake.value.WrittenNumber;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the unread columns without which every row would count as a paid sale: a status, a refunded amount, and one
 * that sorts rows into sales, refunds and transfers. It proposes the options that read them.
 */
final class SaleGuesses {
    /** A column with more words than this is no list of kinds. */
    private static final int MOST_WORDS = 60;

    private static final Pattern STATUS =
            Pattern.compile("((order|payment|financial|transaction|txn|invoice|sale|sales|current|bestell|zahlungs)*"
                    + "(status|state|statut|estado|stato|situation)(name|text|code|desc|description)?)");
    private static final Pattern OTHER_STATUS = Pattern.compile(".*(ship|deliver|fulfil|track|customer|item|line).*");
    private static final Pattern KIND = Pattern.compile(
            "(event|transaction|txn|record|row|entry|document|doc|order|invoice|sale|beleg|transaktions)?"
                    + "(type|kind|typ|art|tipo)|event|reportingcategory");
    private static final Pattern TRANSFER = Pattern.compile(
            "(?is).*(transfer|deposit|withdraw|payout|\\bfees?\\b|conversion|\\bhold\\b|release|adjustment|top.?up).*");

    private final FeedSchema feed;
    private final Header header;
    private final FileLayout layout;
    private final List<Integer> unread;
    private final List<String> flags = new ArrayList<>();
    private final List<String> headings = new ArrayList<>();

    /** {@code guessed} are the cells that other guesses have taken. With none, the file's own statuses are left to its check. */
    SaleGuesses(FeedSchema feed, ReadOptions options, FileLayout layout, Collection<Integer> guessed)
            throws IOException {
        this.feed = feed;
        this.layout = layout;
        header = new Header(feed, options, layout.names());
        List<Integer> filtered = new RowFilter(header, options.rules().filters()).cells();
        unread = header.ignored()
                .filter(cell -> !guessed.contains(cell) && !filtered.contains(cell))
                .filter(cell -> layout.source().arrayOf(cell).isEmpty())
                .boxed()
                .toList();
        String status = feed.nameOf(ColumnRole.STATUS);
        if (status != null && !(unread.isEmpty() && guessed.isEmpty())) {
            List<FileRow> sample = layout.sample(List.of());
            guessStatus(
                    status,
                    sample,
                    !guessed.isEmpty() && !options.rules().words().containsKey(status));
            guessRefunds(sample);
        }
    }

    List<String> flags() {
        return flags;
    }

    /** The file's columns that the flags are about. */
    List<String> headings() {
        return headings;
    }

    private void guessStatus(String column, List<FileRow> sample, boolean classesOwnWords) throws IOException {
        List<Integer> own = header.cellsOf(column);
        int kind = unread.stream()
                .filter(cell -> KIND.matcher(letters(cell)).matches())
                .findFirst()
                .orElse(-1);
        int status = header.has(column)
                ? (own.size() == 1 ? own.get(0) : -1)
                : unread.stream()
                        .filter(cell -> cell != kind && likeness(cell, sample) > 1)
                        .max(Comparator.comparingDouble((Integer cell) -> likeness(cell, sample))
                                .thenComparing(cell -> -cell))
                        .orElse(-1);
        boolean isUnread = status >= 0 && own.isEmpty();
        List<List<String>> pairs =
                kind < 0 && !isUnread && !(classesOwnWords && status >= 0) ? List.of() : pairs(kind, status);
        List<List<String>> kept = pairs.stream()
                .filter(pair -> !TRANSFER.matcher(pair.get(0)).matches() || isRefund(pair.get(0)))
                .toList();
        boolean hasRefunds = kept.stream().anyMatch(pair -> isRefund(pair.get(0)));
        if (kept.size() < pairs.size()) {
            kept.stream()
                    .map(pair -> pair.get(0))
                    .distinct()
                    .forEach(word ->
                            flags.add(ColumnRules.whereFlag(layout.names().get(kind), word)));
        }
        List<String> sources = Stream.of(hasRefunds ? kind : -1, status)
                .filter(cell -> cell >= 0)
                .map(layout.names()::get)
                .toList();
        if (hasRefunds || isUnread) {
            flags.add(ColumnRules.mapFlag(String.join("+", sources), column));
        }
        if (hasRefunds || isUnread || classesOwnWords) {
            kept.stream()
                    .flatMap(pair -> valueFlag(column, hasRefunds ? pair.get(0) : "", pair.get(1)).stream())
                    .distinct()
                    .forEach(flags::add);
        }
        Stream.of(hasRefunds || kept.size() < pairs.size() ? kind : -1, isUnread ? status : -1)
                .filter(cell -> cell >= 0)
                .forEach(cell -> headings.add(layout.names().get(cell)));
    }

    /** A refund that has gone through is one. Any other row goes by its status, or failing that by its kind. */
    private Optional<String> valueFlag(String column, String kind, String status) {
        String word = (kind + " " + status).strip();
        String likely = feed.statuses().likelyClassOf(status.isEmpty() ? kind : status);
        return Optional.of(ColumnRules.valueFlag(
                        column, word, isRefund(kind) && likely.equals(Statuses.PAID) ? Statuses.REFUNDED : likely))
                .filter(flag ->
                        !Text.isAbsent(word) && feed.statuses().classOf(word).isEmpty());
    }

    private boolean isRefund(String kind) {
        return feed.statuses().likelyClassOf(kind).equals(Statuses.REFUNDED);
    }

    /** Above 1 for a column that is likely to be the status: by its name, and by how many of its words are listed. */
    private double likeness(int cell, List<FileRow> sample) {
        List<String> values = ImpliedRules.values(sample, cell);
        double listed = values.stream()
                        .filter(word -> feed.statuses().classOf(word).isPresent())
                        .count()
                / (double) Math.max(1, values.size());
        boolean isPaidAmongThem =
                values.stream().anyMatch(word -> feed.statuses().classOf(word).equals(Optional.of(Statuses.PAID)));
        String name = letters(cell);
        // A state may be Ohio.
        double named = !STATUS.matcher(name).matches() ? 0 : name.matches("state|estado|stato") ? 0.9 : 1.5;
        return values.isEmpty()
                ? 0
                : named
                        + (name.matches("(payment|financial).*") ? 0.1 : 0)
                        + listed
                                * (isPaidAmongThem
                                                && !OTHER_STATUS.matcher(name).matches()
                                        ? 1.2
                                        : 0.9)
                        + (name.contains("status") ? 0.2 : 0);
    }

    /** Each kind and status that the file has together. None if there are too many to be such words. */
    private List<List<String>> pairs(int kind, int status) throws IOException {
        Set<List<String>> pairs = new LinkedHashSet<>();
        RowWidths widths = new RowWidths(layout);
        try (RowCursor rows = layout.open(List.of(), Progress.NONE)) {
            for (FileRow row = rows.next(); row != null && pairs.size() <= MOST_WORDS; row = rows.next()) {
                if (!row.isBlank() && !widths.isRagged(row) && !row.texts().equals(layout.names())) {
                    pairs.add(List.of(row.text(kind), row.text(status)));
                }
            }
        }
        return pairs.size() > MOST_WORDS ? List.of() : List.copyOf(pairs);
    }

    private void guessRefunds(List<FileRow> sample) {
        for (FeedColumn column : feed.columns()) {
            if (column.kind() == ValueKind.MONEY && column.name().contains("refund") && !header.has(column.name())) {
                unread.stream()
                        .filter(cell ->
                                letters(cell).matches("(total|order|amount)*refund(s|ed)?(total|amount|value)*"))
                        .filter(cell -> ImpliedRules.values(sample, cell).stream()
                                .allMatch(text -> WrittenNumber.parse(text, ValueKind.MONEY) != null))
                        .findFirst()
                        .map(layout.names()::get)
                        .ifPresent(heading -> {
                            flags.add(ColumnRules.mapFlag(heading, column.name()));
                            headings.add(heading);
                        });
            }
        }
    }

    private String letters(int cell) {
        return Text.letters(Guesses.lastStep(layout.names().get(cell)));
    }
}
