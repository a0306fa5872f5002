package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Names;
import dev.firn.schema.Shape;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import java.util.function.Consumer;

/** A column gets a type that some of its values would not fit. */
final class ColumnNarrowed extends Rule {
    ColumnNarrowed() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            ColumnDropped.storingTable(subject, step)
                    .filter(table -> table.is(ObjectKind.TABLE))
                    .ifPresent(table -> {
                        for (Shape.Retyped change :
                                table.shape().retypedIn(step.now().orElseThrow().shape())) {
                            boolean isLeftToOrAlter = step.is(Create.Mode.OR_ALTER) && !change.isPossibleInPlace();
                            if (change.narrows() && !isLeftToOrAlter) {
                                report.accept(problem(step, table + "." + Names.column(change.column()), change));
                            }
                        }
                    });
        }
    }

    private static Objection problem(Step step, String column, Shape.Retyped change) {
        return new Objection(
                Place.of(step.action()),
                column,
                "This narrows %s from %s to %s.".formatted(column, change.from(), change.to()),
                change.isPossibleInPlace()
                        ? "The deploy fails if a stored value does not fit, and so does any later write of one."
                        : "Snowflake refuses to change a column in this way, so the deploy would stop here.",
                "add a column of the new type, fill it from this one, and move the readers over.");
    }
}
