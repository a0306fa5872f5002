package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import java.util.List;
import java.util.function.Consumer;

/**
 * A table gives up its name to another, under a dynamic table that follows its changes.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/dynamic-tables/modify">What reinitializes a table</a>
 */
final class DynamicSourceSwapped extends Rule {
    DynamicSourceSwapped() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            for (DatabaseObject source : step.moved()) {
                List<DatabaseObject> readers = readers(subject, step, source.id());
                if (!readers.isEmpty()
                        && subject.end()
                                .find(source.id())
                                .filter(now -> !now.born().equals(source.born()))
                                .isPresent()) {
                    report.accept(new Objection(
                            Place.of(step.action()),
                            source.toString(),
                            "After this, another table is called %s under the dynamic table %s."
                                    .formatted(source, Names.list(readers)),
                            readers.stream().anyMatch(DatabaseObject::isCustomIncremental)
                                    ? "A custom incremental table cannot start again, so every refresh would fail from then on."
                                    : "Its changes can no longer be followed: the next refresh recomputes every row, or fails if the new table does not track changes.",
                            "change %s in place, as with INSERT OVERWRITE; or replace the dynamic table below this statement."
                                    .formatted(source)));
                }
            }
        }
    }

    /** The incremental tables that read the name, directly or through views, and that the deploy does not replace. */
    private static List<DatabaseObject> readers(Subject subject, Step step, Id source) {
        Schema before = step.before();
        return before.all(ObjectKind.DYNAMIC_TABLE).stream()
                .filter(table -> !before.refreshesInFull(table)
                        && subject.end().laterSelf(table).isPresent())
                .filter(table -> before.reach(table).stream()
                        .anyMatch(part -> before.usage(part).inputs().contains(source)))
                .toList();
    }
}
