package dev.firn.review.diff;

import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Namespace;
import dev.firn.schema.ObjectKey;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Timeline;
import dev.firn.schema.ddl.DdlStep;
import dev.firn.schema.ddl.MigrationSql;
import dev.firn.schema.diff.SchemaChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A schema after some renames, so that its difference from another shows only what else has changed.
 *
 * @param done the renames that fitted
 * @param displaced the objects and columns that had a wanted name, as their removals
 * @param steps the statements that do all that
 */
public record RenamedSchema(Schema schema, List<Renaming> done, List<SchemaChange> displaced, List<DdlStep> steps) {

    public static RenamedSchema of(Schema start, List<Renaming> renamings, Namespace home) {
        Schema schema = start;
        List<Renaming> done = new ArrayList<>();
        List<SchemaChange> displaced = new ArrayList<>();
        List<DdlStep> all = new ArrayList<>();
        for (Renaming renaming : renamings) {
            if (renaming.fits(schema)) {
                List<SchemaChange> removals = inTheWay(schema, renaming);
                List<DdlStep> steps = new ArrayList<>();
                if (!removals.isEmpty()) {
                    Schema rest = renaming instanceof Renaming.OfObject object
                            ? schema.only(id -> !id.equals(object.to()))
                            : schema;
                    steps.addAll(MigrationSql.of(schema, rest, removals));
                }
                ObjectKey key = schema.find(renaming.object()).orElseThrow().key();
                steps.add(new DdlStep(key, "alter " + key + " " + renaming.clause(), DdlStep.Risk.NONE, ""));
                schema = after(schema, steps, home);
                done.add(renaming);
                displaced.addAll(removals);
                all.addAll(steps);
            }
        }
        return new RenamedSchema(schema, done, displaced, all);
    }

    /** What these statements would leave. */
    public static Schema after(Schema schema, List<DdlStep> steps, Namespace home) {
        String script = steps.stream().map(DdlStep::script).collect(Collectors.joining());
        return Timeline.replay(schema, List.of(SourceFile.of("statements", script)), home)
                .end();
    }

    private static List<SchemaChange> inTheWay(Schema schema, Renaming renaming) {
        if (renaming instanceof Renaming.OfObject object) {
            return schema.find(object.to()).stream()
                    .flatMap(DatabaseObject::definitions)
                    .<SchemaChange>map(holder -> new SchemaChange.ObjectChange(holder, false))
                    .toList();
        } else if (renaming instanceof Renaming.OfColumn column) {
            DatabaseObject table = schema.find(column.object()).orElseThrow();
            return table.shape().column(column.to()).stream()
                    .<SchemaChange>map(holder -> new SchemaChange.ColumnChange(
                            table.key(), holder.name(), Optional.of(holder), Optional.empty()))
                    .toList();
        }
        return List.of();
    }
}
