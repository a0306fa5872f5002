package dev.firn.review.revert;

import dev.firn.review.diff.BeyondSchema;
import dev.firn.review.diff.RenamedSchema;
import dev.firn.review.diff.Renamings;
import dev.firn.review.model.Change;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Step;
import dev.firn.schema.Timeline;
import dev.firn.schema.diff.SchemaChange;
import dev.firn.schema.diff.SchemaChange.ColumnChange;
import dev.firn.schema.diff.SchemaChange.ObjectChange;
import dev.firn.schema.diff.SchemaDiff;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What a revert means for the data, in sentences. */
final class DataNotes {

    private DataNotes() {}

    /** What the upgrade makes again without what it once held. */
    static List<String> comesBackEmpty(Change change) {
        Timeline upgrade = change.upgrade();
        Schema start = RenamedSchema.of(
                        upgrade.start(),
                        Renamings.in(upgrade.steps()),
                        change.head().home())
                .schema();
        List<String> lines = new ArrayList<>();
        for (SchemaChange each : SchemaDiff.between(start, upgrade.end())) {
            if (each instanceof ColumnChange column
                    && column.from().isEmpty()
                    && start.find(column.object()).filter(DataNotes::holdsRows).isPresent()) {
                lines.add("The %s of %s comes back without its values, as the last column."
                        .formatted(column.aspect(), column.object().name().display()));
            } else if (each instanceof ObjectChange whole && whole.isAdded()) {
                DatabaseObject object = whole.definition();
                if ((holdsRows(object) && !upgrade.end().isWorkTable(object)) || object.isInternalStage()) {
                    lines.add("The %s comes back empty.".formatted(object.key()));
                } else if (object.is(ObjectKind.STREAM)
                        || object.is(ObjectKind.SEQUENCE)
                        || object.is(ObjectKind.PIPE)) {
                    lines.add("The %s comes back without its position.".formatted(object.key()));
                }
            }
        }
        return lines;
    }

    private static boolean holdsRows(DatabaseObject object) {
        return (object.is(ObjectKind.TABLE) && !object.isRebuiltByItsFile()) || object.isStatefulDynamicTable();
    }

    /** What these statements of a file did that the revert does not take back. The schema is the one that it leaves. */
    static List<String> notUndone(SourceFile file, Predicate<Script.Piece> isReverted, Timeline history, Schema end) {
        List<Step> steps = history.steps().stream()
                .filter(step -> step.file().equals(file)
                        && isReverted.test(step.action().piece()))
                .toList();
        // What was done to an object that goes needs no undoing.
        Predicate<Step> goes = step -> step.now()
                .filter(object -> !end.has(object.id()) && end.laterSelf(object).isEmpty())
                .isPresent();
        List<String> lines = new ArrayList<>(
                BeyondSchema.rowChanges(steps.stream().filter(goes.negate()).toList()));
        lines.addAll(BeyondSchema.onUnknownObjects(
                steps, id -> end.has(id) || history.end().has(id)));
        lines.addAll(BeyondSchema.unfollowed(
                file,
                isReverted.and(piece -> steps.stream()
                        .filter(goes)
                        .noneMatch(step -> step.action().piece().equals(piece)))));
        return lines;
    }
}
