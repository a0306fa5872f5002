package dev.firn.review.lint.breakage;

import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Names;
import dev.firn.sql.effect.Columns;
import dev.firn.sql.tree.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The changes to a table's columns that Snowflake makes neither for ALTER TABLE nor for CREATE OR ALTER. */
final class ColumnRefusals {
    private ColumnRefusals() {}

    /** Each is the rest of a sentence that ends in "cannot". Types are left to the caller. */
    static List<String> between(DatabaseObject was, DatabaseObject now, boolean isRename) {
        List<String> refusals = new ArrayList<>();
        for (Definition.Column column : now.shape().columns()) {
            Optional<Definition.Column> old = was.shape().column(column.name());
            if (old.isPresent() && !Columns.canTakeDefault(old.get(), column)) {
                refusals.add("set or change the default of " + Names.column(column.name()));
            } else if (old.isEmpty() && !isRename && was.shape().complete() && !Columns.canBeAdded(column)) {
                refusals.add("add " + Names.column(column.name()) + " with a default that is not a constant");
            } else if (old.isEmpty() && !isRename && was.shape().complete() && Columns.hasMistypedDefault(column)) {
                refusals.add("add " + Names.column(column.name()) + " with a default of another type");
            }
        }
        was.shape().missingFrom(now.shape()).stream()
                .filter(column -> !now.clustering().isEmpty()
                        && Columns.ofClusteringKey(now.clustering()).contains(column))
                .forEach(column -> refusals.add(
                        "drop or rename %s, which is in the clustering key".formatted(Names.column(column))));
        if (now.shape().complete() && now.shape().columns().isEmpty()) {
            refusals.add("drop its last column");
        }
        return refusals;
    }
}
