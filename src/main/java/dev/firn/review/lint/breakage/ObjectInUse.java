package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.Step;
import dev.firn.schema.Usage;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import java.util.List;
import java.util.function.Consumer;

/** An object is dropped or renamed, and something still uses it when the deploy is over. */
final class ObjectInUse extends Rule {
    ObjectInUse() {
        super(Basis.END_STATE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        Schema end = subject.end();
        for (Step step : subject.steps()) {
            if (!(step.statement() instanceof Command.Drop)
                    && !(step.statement() instanceof Alter)
                    && step.ended().isEmpty()) {
                continue;
            }
            for (DatabaseObject gone : step.before().objects()) {
                if (step.after().has(gone.id()) || end.has(gone.id())) {
                    continue;
                }
                // A stream that loses its table is a loss of data, which has a rule of its own.
                List<DatabaseObject> users = end.objects().stream()
                        .filter(object -> !object.is(ObjectKind.STREAM))
                        .filter(object ->
                                end.usage(object).ids(Usage.Access.values()).contains(gone.id()))
                        .filter(object ->
                                !end.usage(object).ids(Usage.Access.CREATE).contains(gone.id()))
                        .toList();
                if (!users.isEmpty()) {
                    report.accept(new Objection(
                            Place.of(step.action()),
                            gone.toString(),
                            "This removes the %s %s, which is still used by %s."
                                    .formatted(gone.kindWords(), gone, Names.list(users)),
                            "The deploy can succeed, and each use of it fail from then on.",
                            "change or drop what uses it first, or in this same release."));
                }
            }
        }
    }
}
