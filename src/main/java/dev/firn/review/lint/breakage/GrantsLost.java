package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Names;
import dev.firn.schema.Privilege;
import dev.firn.schema.Step;
import java.util.List;
import java.util.function.Consumer;

/** An object is replaced, and a role that could use it no longer can. */
final class GrantsLost extends Rule {
    GrantsLost() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            for (DatabaseObject gone : step.ended()) {
                List<Privilege> lost = step.before().privileges().stream()
                        .filter(held -> held.isOn(gone.id())
                                && !held.name().equals("OWNERSHIP")
                                && subject.end().has(gone.id())
                                && !step.after().privileges().contains(held))
                        .filter(held -> subject.end().privileges().stream()
                                .noneMatch(now -> now.isOn(gone.id())
                                        && now.grantee().equals(held.grantee())
                                        && (now.name().equals(held.name())
                                                || now.name().equals("ALL")
                                                || now.name().equals("OWNERSHIP"))))
                        .toList();
                if (!lost.isEmpty()) {
                    report.accept(new Objection(
                            Place.of(step.action()),
                            gone.toString(),
                            "Replacing %s takes away %s."
                                    .formatted(
                                            gone,
                                            Names.list(lost.stream()
                                                    .map(held -> held.name() + " from " + held.grantee())
                                                    .toList())),
                            "The deploy succeeds, and their next use of it fails.",
                            "write COPY GRANTS or CREATE OR ALTER, or grant again below this statement."));
                }
            }
        }
    }
}
