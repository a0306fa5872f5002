package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Step;
import dev.firn.schema.Usage;
import dev.firn.sql.ObjectKind;
import java.util.List;
import java.util.function.Consumer;

/** A column is dropped or renamed, and something still uses it when the deploy is over. */
final class ColumnInUse extends Rule {
    ColumnInUse() {
        super(Basis.END_STATE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            for (String column : Subject.columnsRemovedBy(step)) {
                Id table = step.target().orElseThrow();
                List<DatabaseObject> users = subject.end().objects().stream()
                        .filter(object ->
                                subject.end().usage(object).lacks(table, column) || isStarView(subject, step, object))
                        .toList();
                if (!users.isEmpty()) {
                    String name = table + "." + Names.column(column);
                    report.accept(new Objection(
                            Place.of(step.action()),
                            name,
                            "This removes %s, which is still used by %s.".formatted(name, Names.list(users)),
                            "The deploy can succeed, and each use of it fail from then on.",
                            "change what uses it first, or in this same release."));
                }
            }
        }
    }

    /** A view keeps the columns that its {@code *} stood for when it was created. */
    private static boolean isStarView(Subject subject, Step step, DatabaseObject object) {
        return object.is(ObjectKind.VIEW)
                && subject.end().usage(object).uses(step.target().orElseThrow(), Usage.ALL_COLUMNS)
                && step.before()
                        .find(object.id())
                        .filter(earlier -> earlier.defined().equals(object.defined()))
                        .isPresent()
                && !object.shape()
                        .missingFrom(subject.end().usage(object).result())
                        .isEmpty();
    }
}
