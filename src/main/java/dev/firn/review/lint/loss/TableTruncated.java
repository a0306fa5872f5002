package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Id;
import dev.firn.schema.Step;
import dev.firn.sql.effect.Effect;
import java.util.function.Consumer;

/** A migration empties a table that it does not own: by TRUNCATE, INSERT OVERWRITE, or DELETE with no WHERE. */
final class TableTruncated extends Rule {
    TableTruncated() {
        super(Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            // By path, so that a repeatable may refill the table that an earlier run of it created.
            boolean isHarmless = step.was()
                    .filter(table ->
                            table.born().file().path().equals(step.file().path())
                                    || subject.end().isWorkTable(table))
                    .isPresent();
            if (step.effect().deed() == Effect.Deed.EMPTY && !isHarmless) {
                Id table = step.target().orElseThrow();
                report.accept(new Objection(
                        Place.of(step.action()),
                        table.toString(),
                        "This removes every row of %s.".formatted(table),
                        "Readers see it as so many deletions, and after TRUNCATE every staged file loads again.",
                        "delete or update only the rows that are wrong; for a loaded file, use firn retract."));
            }
        }
    }
}
