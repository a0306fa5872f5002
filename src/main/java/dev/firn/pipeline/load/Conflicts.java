package dev.firn.pipeline.load;

import static java.util.stream.Collectors.joining;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.FeedSchema;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.FeedColumn;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.check.SeenTimes.RepeatedHour;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses files that are sound by themselves, but would spoil what stands or what comes with them. It runs after their
 * COPY and before the commit, so that the feed's own rules say what their rows are.
 */
final class Conflicts {
    private final Warehouse warehouse;
    private final Destination destination;
    private final FeedSchema feed;
    private final String arrival;
    private final boolean force;
    private final Map<String, OutgoingFile> files = new LinkedHashMap<>();

    /** With {@code force}, only a file that would empty a column is refused. */
    Conflicts(Warehouse warehouse, Destination destination, String arrival, List<OutgoingFile> files, boolean force) {
        this.warehouse = warehouse;
        this.destination = destination;
        this.feed = destination.feed();
        this.arrival = arrival;
        this.force = force;
        files.forEach(file -> this.files.put(destination.sourceFile(file.name()), file));
    }

    /** Bronze's counts show whether there is anything to ask, which for most loads there is not. */
    void refuse(ExportOrder order) {
        Row counts = warehouse.queryOne("select count(*) as all_rows, %s from %s"
                .formatted(
                        feed.columnNames().stream()
                                .map(name -> "count(%s) as %<s".formatted(name))
                                .collect(joining(", ")),
                        destination.rawTable().sql()));
        long rows = counts.number("all_rows");
        boolean isAlone = files.values().stream().anyMatch(file -> file.csv().rows() == rows);
        List<FeedColumn> atRisk = feed.columns().stream()
                .filter(column -> canBeEmptied(column) && counts.number(column.name()) > 0)
                .filter(column -> files.values().stream().anyMatch(file -> lacks(file, column.name())))
                .toList();
        boolean mayClash = !force
                && files.values().stream()
                        .anyMatch(file -> isShopsExport(file) || (files.size() > 1 && lacks(file, feed.version())));
        String source = feed.nameOf(ColumnRole.SOURCE);
        boolean mayDouble = !force && source != null && counts.number(source) > 0 && counts.number(source) < rows;
        boolean hasRepeatedHours = !force
                && files.values().stream()
                        .anyMatch(file -> !file.csv().times().repeatedHours().isEmpty());
        boolean compares = !isAlone && (!atRisk.isEmpty() || mayClash);
        if (!compares && !mayDouble && !hasRepeatedHours) {
            return;
        }
        KnownRows known = new KnownRows(warehouse, destination, arrival);
        if (compares) {
            for (KnownRows.Replacement replacement : known.replacements(atRisk)) {
                refuse(replacement, order);
            }
        }
        if (mayDouble) {
            known.doubled(Objects.requireNonNull(source)).ifPresent(found -> refuseDoubled(found, source));
        }
        if (hasRepeatedHours) {
            files.values().forEach(file -> refuseRepeatedHours(file, known));
        }
    }

    private boolean canBeEmptied(FeedColumn column) {
        return !column.required()
                && !column.name().equals(feed.version())
                && !column.name().equals(feed.deletion())
                && Stream.of(ColumnRole.TEXT_KEY, ColumnRole.TIME, ColumnRole.LINE_NUMBER, ColumnRole.SOURCE)
                        .noneMatch(column.role()::equals);
    }

    private static boolean lacks(OutgoingFile file, @Nullable String column) {
        return !file.csv().positions().containsKey(column);
    }

    /** A shop never changes an order's time, so there another time means another order. */
    private boolean isShopsExport(OutgoingFile file) {
        return feed.nameOf(ColumnRole.SOURCE) != null
                && lacks(file, feed.nameOf(ColumnRole.SOURCE))
                && (file.checked().profile().isPresent()
                        || (!lacks(file, feed.nameOf(ColumnRole.TEXT_KEY)) && lacks(file, feed.version())));
    }

    private void refuse(KnownRows.Replacement replacement, ExportOrder order) {
        OutgoingFile file = files.get(replacement.file());
        // The same bytes, read another way, are meant to replace their first reading.
        if (file == null || replacement.earlierFile().contains(StagedNames.contentMark(file.checked()))) {
            return;
        }
        OutgoingFile earlier = files.get(replacement.earlierFile());
        String other = earlier == null
                ? replacement.earlierFile()
                : earlier.checked().path().toString();
        if (!force && isShopsExport(file) && replacement.withOtherTime().isPresent()) {
            throw refusal(
                    file,
                    "other-shop",
                    "It gives the id %s another order time than %s does, so it seems to be another shop's. Its orders would replace that shop's."
                            .formatted(Text.quoted(replacement.withOtherTime().get()), Text.printable(other)),
                    "pass --shop NAME, now and with each of this shop's files, to give it ids of its own. If it is the"
                            + " same shop, check --timezone; --force takes the new times.");
        }
        List<String> emptied = new ArrayList<>(replacement.rowsWithValue().keySet());
        emptied.removeIf(column -> !lacks(file, column));
        if (!emptied.isEmpty()) {
            throw refusal(
                    file,
                    "emptied-column",
                    "It has no column for %s, and would empty %s in rows from %s."
                            .formatted(
                                    String.join(", ", emptied),
                                    emptied.stream()
                                            .map(column -> Text.count(
                                                    replacement.rowsWithValue().getOrDefault(column, 0L),
                                                    column + " value"))
                                            .collect(joining(", ")),
                                    Text.printable(other)),
                    "export the file with all its columns, or name one with %s. To empty those values, pass %s."
                            .formatted(
                                    ColumnRules.mapFlag("Their Column", emptied.get(0)),
                                    emptied.stream()
                                            .map(column -> "--set " + Text.shellWord(column + "="))
                                            .collect(joining(" "))));
        }
        if (!force
                && earlier != null
                && replacement.differing().isPresent()
                && lacks(file, feed.version())
                && lacks(earlier, feed.version())
                && order.compare(earlier.asExport(), file.asExport()) >= 0) {
            throw refusal(
                    file,
                    "unclear-order",
                    "It disagrees with %s about %s. Neither has versions, and their names, contents and times of saving do not show which is the later export."
                            .formatted(
                                    Text.printable(other),
                                    Text.quoted(replacement.differing().get())),
                    "load them one at a time, the earlier export first.");
        }
    }

    private void refuseDoubled(KnownRows.Doubled found, String source) {
        OutgoingFile file = files.get(found.file());
        if (file != null) {
            throw refusal(
                    file,
                    "doubled-order",
                    "The id %s stands with the same time and amount %s, and would count twice."
                            .formatted(
                                    Text.quoted(found.id()),
                                    lacks(file, source)
                                            ? "under the shop " + Text.quoted(found.shop())
                                            : "without a shop"),
                    lacks(file, source)
                            ? "pass --shop " + Text.shellWord(found.shop()) + "."
                            : "load this shop's files as before: without --shop, and with "
                                    + ColumnRules.mapFlag(source, ColumnRules.LEAVE_OUT)
                                    + " if they have such a column. If it is another order, pass --force.");
        }
    }

    private void refuseRepeatedHours(OutgoingFile file, KnownRows known) {
        for (RepeatedHour hour : file.csv().times().repeatedHours()) {
            known.withTwoVersionsIn(hour, destination.sourceFile(file.name())).ifPresent(id -> {
                throw refusal(
                        file,
                        "unclear-versions",
                        "%s has two versions in the hour that repeats when the clocks go back, at %s UTC. Either could be the later."
                                .formatted(
                                        Text.quoted(id),
                                        hour.end().minusHours(1).toString().replace('T', ' ')),
                        "give those times their offsets, in the file or as in --value '%s:TIME=TIME+01:00'. --force takes the earlier pass for each."
                                .formatted(feed.version()));
            });
        }
    }

    private static RefusedFileException refusal(OutgoingFile file, String id, String cause, String next) {
        return new RefusedFileException(file.checked().path().toString(), id, cause, next);
    }
}
