package dev.firn.review.history;

import dev.firn.schema.Action;
import dev.firn.schema.SourceFile;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One change to an object or to a column.
 *
 * @param actions the statement that made it, or those of a repeatable that one revision changed
 * @param revisions the one that wrote it, then any that edited a versioned file's statement afterwards
 * @param columns what it did to each column
 */
public record HistoryEvent(
        String summary, List<Action> actions, List<FileRevision> revisions, List<ColumnEvent> columns) {
    /**
     * What happened to one column.
     *
     * @param former its name until then
     * @param isOwn false if it only shared the fate of its object
     */
    record ColumnEvent(String name, String former, String summary, boolean isOwn) {}

    public SourceFile file() {
        return actions.get(0).file();
    }

    public int line() {
        return actions.get(0).position().line();
    }

    public FileRevision revision() {
        return revisions.get(0);
    }

    /** Whether it says anything about a column besides what it says about the whole object. */
    public boolean singlesOutColumn() {
        return columns.stream().anyMatch(ColumnEvent::isOwn);
    }

    public String statement() {
        return actions.stream().map(WrittenSql::of).distinct().collect(Collectors.joining("\n"));
    }

    HistoryEvent about(ColumnEvent column) {
        return new HistoryEvent(column.summary(), actions, revisions, List.of(column));
    }
}
