package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.Shape;
import dev.firn.schema.Step;
import dev.firn.schema.Usage;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Dml;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Trees;
import java.util.function.Consumer;

/**
 * Columns that are matched by position no longer pair up: under a view's {@code *}, or in an INSERT.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/create-view#usage-notes">CREATE VIEW</a>
 */
final class ColumnCountDiffers extends Rule {
    ColumnCountDiffers() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        Schema end = subject.end();
        for (Step step : subject.steps()) {
            if (step.was()
                    .flatMap(was -> step.now()
                            .filter(now -> !now.shape().missingFrom(was.shape()).isEmpty()))
                    .isEmpty()) {
                continue;
            }
            Id table = step.target().orElseThrow();
            for (DatabaseObject view : end.all(ObjectKind.VIEW)) {
                Shape result = end.usage(view).result();
                if (end.usage(view).uses(table, Usage.ALL_COLUMNS)
                        && view.shape().complete()
                        && result.complete()
                        && result.columns().size() > view.shape().columns().size()
                        && step.before()
                                .find(view.id())
                                .filter(earlier -> earlier.defined().equals(view.defined()))
                                .isPresent()) {
                    report.accept(new Objection(
                            Place.of(step.action()),
                            view.toString(),
                            "This adds a column to %s, and the view %s selects * from it.".formatted(table, view),
                            "The view keeps its old number of columns, so every read of it fails until it is created again.",
                            "create the view again in this release, and list its columns."));
                }
            }
        }
        subject.programs()
                .forEach(program -> program.parts().forEach(part -> {
                    if (part.run().statement() instanceof Dml.Insert insert && !createsTables(program, part)) {
                        check(part, insert, report);
                    }
                }));
    }

    /** The model does not know the columns of the tables that a body makes for itself. */
    private static boolean createsTables(Subject.Program program, Subject.Part part) {
        return part.action().statement() != part.run().statement()
                && program.parts().stream()
                        .anyMatch(other -> Effect.of(other.run().statement()).creates(ObjectKind.TABLE));
    }

    private static void check(Subject.Part part, Dml.Insert insert, Consumer<Objection> report) {
        Id table = part.relation(insert.target().name());
        int wanted = insert.columns().isEmpty()
                ? part.schema()
                        .find(table)
                        .map(DatabaseObject::shape)
                        .filter(Shape::complete)
                        .map(shape -> shape.columns().size())
                        .orElse(0)
                : insert.columns().size();
        Shape result = part.schema()
                .usage(insert.rows(), part.run().position(), part.namespace())
                .result();
        // Such a join shows a shared column once under *, which the model does not follow.
        boolean isKnown = result.complete()
                && Trees.find(insert.rows(), Relation.Join.class).stream()
                        .noneMatch(join -> join.natural() || !join.using().isEmpty());
        int given = insert.rows().body() instanceof QueryBody.Values values
                ? values.rows().get(0).size()
                : isKnown ? result.columns().size() : 0;
        if (wanted > 0 && given > 0 && wanted != given) {
            report.accept(new Objection(
                    part.place(),
                    part.owner() + " " + table,
                    "The INSERT into %s gives %s for %s."
                            .formatted(table, Names.count(given, "value"), Names.count(wanted, "column")),
                    "It fails every time that it runs.",
                    "list the columns on both sides of the INSERT."));
        }
    }
}
