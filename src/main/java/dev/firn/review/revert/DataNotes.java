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
import dev.firn.sql.effect.Effect;
import java.util.ArrayList;
import java.util.List;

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

    /** What the commit's versioned files did that no statement here takes back. */
    static List<String> notUndone(List<Step> own, List<SourceFile> files, Schema end) {
        // Rows of a table that goes need no undoing.
        List<Step> lasting = own.stream()
                .filter(step -> step.now().isEmpty()
                        || step.effect().deed() == Effect.Deed.REPLACE
                        || end.laterSelf(step.now().get()).isPresent())
                .toList();
        List<String> lines = new ArrayList<>(BeyondSchema.rowChanges(lasting));
        files.forEach(file -> lines.addAll(BeyondSchema.unfollowed(file, piece -> true)));
        return lines;
    }
}
