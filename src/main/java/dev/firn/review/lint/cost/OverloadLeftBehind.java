package dev.firn.review.lint.cost;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Action;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Step;
import dev.firn.sql.effect.Signatures;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** OR REPLACE gives a routine other argument types, so nothing is replaced and callers may keep the old one. */
final class OverloadLeftBehind extends Rule {
    OverloadLeftBehind() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            if (step.statement() instanceof Create create
                    && create.definition() instanceof Definition.Routine routine
                    && step.was()
                            .filter(was -> !was.overloads().containsKey(Signatures.of(routine)))
                            .isPresent()) {
                Id id = step.target().orElseThrow();
                subject.end()
                        .find(id)
                        .map(DatabaseObject::overloads)
                        .orElse(Map.of())
                        .forEach((signature, overload) -> {
                            Action other = overload.defined();
                            if (!subject.files().contains(other.file())
                                    || (!other.file().equals(step.file())
                                            && step.was()
                                                    .orElseThrow()
                                                    .definitions()
                                                    .anyMatch(earlier ->
                                                            earlier.defined().equals(other)))) {
                                if (isMeantToGo(subject, step, routine, other)) {
                                    report.accept(new Objection(
                                            Place.of(step.action()),
                                            id + signature,
                                            "This adds %s%s, and %s%s stays."
                                                    .formatted(id, Signatures.of(routine), id, signature),
                                            "The types of a call's arguments choose between them, so callers may go on getting the old one.",
                                            "write drop %s if exists %s%s; above this statement."
                                                    .formatted(
                                                            Names.words(create.kind()),
                                                            id,
                                                            signature.toLowerCase(Locale.ROOT))));
                                }
                            }
                        });
            }
        }
    }

    /** It has left its repeatable; or a later file says OR REPLACE with the same names for the arguments. */
    private static boolean isMeantToGo(Subject subject, Step step, Definition.Routine routine, Action other) {
        if (!(other.statement() instanceof Create earlier && earlier.definition() instanceof Definition.Routine old)
                || Signatures.clash(old, routine)) {
            return false;
        }
        if (other.file().isRepeatable()) {
            return step.target()
                    .flatMap(subject.head().objects()::find)
                    .filter(now -> !now.overloads().containsKey(Signatures.of(old)))
                    .isPresent();
        }
        return step.is(Create.Mode.OR_REPLACE) && Collections.indexOfSubList(names(routine), names(old)) == 0;
    }

    private static List<String> names(Definition.Routine routine) {
        return routine.parameters().stream().map(Definition.Column::name).toList();
    }
}
