package dev.firn.review.lint.cost;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Step;
import dev.firn.sql.tree.Create;
import java.util.Optional;
import java.util.function.Consumer;

/** CREATE ... IF NOT EXISTS says something new about an object that exists, and so is passed over. */
final class EditNeverApplies extends Rule {
    EditNeverApplies() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            Optional<DatabaseObject> was = step.was()
                    .filter(old -> step.is(Create.Mode.IF_NOT_EXISTS)
                            && !step.action().isOutline()
                            && !old.defined().isOutline()
                            && !ranBefore(subject, step));
            Optional<DatabaseObject> last = was.flatMap(subject.end()::laterSelf);
            if (last.isEmpty()) {
                continue;
            }
            DatabaseObject wanted = step.ifItWereNew();
            Differences.unmet(wanted, last.get())
                    .ifPresent(difference -> report.accept(new Objection(
                            Place.of(step.action()),
                            wanted.toString(),
                            "The %s %s exists, so IF NOT EXISTS will not apply %s."
                                    .formatted(wanted.kindWords(), wanted, difference),
                            "The deploy succeeds and changes nothing, and a new database gets something else.",
                            "write CREATE OR ALTER, or add an ALTER.")));
        }
    }

    private static boolean ranBefore(Subject subject, Step step) {
        return subject.change().flatMap(change -> change.base().counterpart(step.file())).stream()
                .flatMap(file -> file.actions().stream())
                .anyMatch(step.action()::saysTheSameAs);
    }
}
