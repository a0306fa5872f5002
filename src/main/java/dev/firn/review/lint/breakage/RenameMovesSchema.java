package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Step;
import dev.firn.sql.Name;
import dev.firn.sql.tree.Alter;
import java.util.function.Consumer;

/** A new name that has no schema is in the session's, and not in the one that the object was in. */
final class RenameMovesSchema extends Rule {
    RenameMovesSchema() {
        super(Basis.HISTORY);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            if (step.statement() instanceof Alter alter
                    && alter.change() instanceof Alter.Rename rename
                    && alter.kind().depth() == 3
                    && rename.to().size() == 1) {
                Name from = step.target().orElseThrow().name();
                Name to = step.namespace().qualify(alter.kind(), rename.to());
                if (!to.parent().equals(from.parent())) {
                    report.accept(new Objection(
                            Place.of(step.action()),
                            from.display(),
                            "This moves %s out of its schema, to %s.".formatted(from.display(), to.display()),
                            "A new name with no schema goes to the session's, where other roles and other grants apply.",
                            "write rename to %s, or name the other schema if the move is meant."
                                    .formatted(alter.name()
                                            .parent()
                                            .child(to.last())
                                            .display())));
                }
            }
        }
    }
}
