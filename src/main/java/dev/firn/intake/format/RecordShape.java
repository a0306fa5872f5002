package dev.firn.intake.format;

import dev.firn.intake.FeedSchema;
import dev.firn.intake.FeedSchema.FeedColumn;
import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a reader of nested records needs to know of the table that they are for.
 *
 * @param subject what the rows are, which JSON may use as the name of the array that holds them
 * @param holdsChanges whether Debezium's envelopes are opened
 * @param isWanted whether a path of such an envelope, outside its row, is kept
 * @param isWhole whether all that lies at a path is one cell, as JSON
 */
public record RecordShape(String subject, boolean holdsChanges, Predicate<String> isWanted, Predicate<String> isWhole) {
    /** Every path is a cell. */
    public static RecordShape plain(String subject) {
        return new RecordShape(subject, false, path -> true, path -> false);
    }

    public static RecordShape of(FeedSchema feed, ReadOptions options) {
        Map<String, FeedColumn> columns = new HashMap<>();
        feed.columns().forEach(column -> column.names().forEach(name -> columns.put(Text.letters(name), column)));
        options.rules()
                .mapping()
                .forEach((theirs, ours) ->
                        feed.column(ours).ifPresent(column -> columns.put(Text.letters(theirs), column)));
        return new RecordShape(
                feed.name(),
                feed.deletion() != null,
                path -> columns.containsKey(Text.letters(path)),
                path -> Optional.ofNullable(columns.get(Text.letters(path)))
                        .filter(column -> column.kind() == ValueKind.VARIANT)
                        .isPresent());
    }
}
