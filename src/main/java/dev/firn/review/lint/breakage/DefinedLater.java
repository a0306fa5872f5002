package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Id;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Step;
import dev.firn.schema.Timeline;
import dev.firn.schema.Usage;
import dev.firn.sql.ObjectKind;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** A statement needs an object that only a later one creates. That can work on an old database, never on a new one. */
final class DefinedLater extends Rule {
    DefinedLater() {
        super(Basis.END_STATE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        Timeline fromEmpty = subject.head().fromEmpty();
        Set<Id> assumed = subject.takenToExist();
        for (Step step : fromEmpty.steps()) {
            for (Usage.Reference reference : step.usage().references()) {
                creator(fromEmpty, step, reference.id())
                        .filter(later ->
                                !isThereFromTheStart(subject, reference.id()) && !assumed.contains(reference.id()))
                        .ifPresent(later -> report.accept(new Objection(
                                Place.in(step.action(), reference.position()),
                                reference.id().toString(),
                                "%s is used here, and %s creates it afterwards."
                                        .formatted(reference.id(), where(step, later)),
                                "On an empty database the deploy would stop here.",
                                remedy(step.file(), later.file()))));
            }
        }
    }

    /** The later step that creates what this one lacks. */
    static Optional<Step> creator(Timeline timeline, Step step, Id id) {
        return step.before().has(id)
                ? Optional.empty()
                : timeline.following(step).stream()
                        .filter(later ->
                                !later.before().has(id) && later.after().has(id))
                        .findFirst();
    }

    /** Snowflake makes PUBLIC, and Flyway the schema of its history. */
    private static boolean isThereFromTheStart(Subject subject, Id id) {
        return id.family() == ObjectKind.SCHEMA
                && (id.name().last().equals("PUBLIC")
                        || id.name().equals(subject.head().home().schema()));
    }

    private static String where(Step step, Step later) {
        return later.file().equals(step.file())
                ? "line " + later.action().position().line()
                : later.file().fileName();
    }

    private static String remedy(SourceFile user, SourceFile creator) {
        if (user.equals(creator)) {
            return "move this statement below that one.";
        } else if (user.isRepeatable()) {
            return "repeatables run in name order, so number whichever of the two files is new to put %s first."
                    .formatted(creator.fileName());
        }
        return creator.isRepeatable()
                ? "repeatables run after every versioned file, so move this statement to a repeatable after that one."
                : "give this file a version above that one's.";
    }
}
