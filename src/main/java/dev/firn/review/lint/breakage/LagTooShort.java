package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Schedules;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Options;
import java.util.function.Consumer;

/**
 * A dynamic table is given a target lag below the least that Snowflake takes.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/create-dynamic-table">CREATE DYNAMIC TABLE</a>
 */
final class LagTooShort extends Rule {
    LagTooShort() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            Options given = step.statement() instanceof Create create
                    ? create.options()
                    : step.statement() instanceof Alter alter && alter.change() instanceof Alter.SetOptions set
                            ? set.options()
                            : Options.NONE;
            given.text("TARGET_LAG")
                    .filter(text -> step.effect().kind() == ObjectKind.DYNAMIC_TABLE)
                    .filter(text -> Schedules.lag(text)
                            .filter(lag -> lag.toSeconds() < 60)
                            .isPresent())
                    .ifPresent(text -> report.accept(new Objection(
                            Place.of(step.action()),
                            step.target().orElseThrow().toString(),
                            "This gives %s a target lag of %s, and the least is one minute."
                                    .formatted(step.target().orElseThrow(), text),
                            "Snowflake would refuse it, and the deploy would stop here.",
                            "write target_lag = '1 minute'; for fresher rows, use a view or a triggered task.")));
        }
    }
}
