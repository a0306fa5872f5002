package dev.firn.review.lint.breakage;

import dev.firn.deploy.DeployLog;
import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Id;
import dev.firn.schema.Timeline;
import dev.firn.schema.Usage;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Something names an object, in one of the project's schemas, that no migration provides. */
final class UnknownObject extends Rule {
    UnknownObject() {
        super(Basis.END_STATE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        Set<Id> createdByCode = subject.needsAtEnd().stream()
                .flatMap(need -> need.usage().ids(Usage.Access.CREATE).stream())
                .collect(Collectors.toSet());
        // One that the base made and then dropped is known to be gone.
        Set<Id> assumed = new HashSet<>(subject.takenToExist());
        subject.change().ifPresent(change -> assumed.removeIf(Subject.whole(change.base())::removes));
        List<Subject.Need> needs = new ArrayList<>(subject.needsOfSteps());
        needs.addAll(subject.needsAtEnd());
        for (Subject.Need need : needs) {
            for (Usage.Reference reference : need.usage().references()) {
                Id id = reference.id();
                if (!need.schema().has(id)
                        && isOurs(subject, id)
                        && !createdByCode.contains(id)
                        && !assumed.contains(id)
                        && !isExplained(subject, need, id)
                        && (subject.removes(id)
                                || !subject.mayMakeUnseen(id.name().last(), need.action()))) {
                    report.accept(new Objection(
                            Place.in(need.action(), reference.position()),
                            id.toString(),
                            "%s uses %s, which does not exist by then.".formatted(need.owner(), id),
                            need.step().isPresent()
                                    ? "On an empty database the deploy would stop here."
                                    : "Snowflake looks such a name up only at run time, so the deploy would pass and every run fail.",
                            "correct the name, or add the migration that creates it."));
                }
            }
        }
    }

    private static boolean isOurs(Subject subject, Id id) {
        return id.family().depth() == 3
                && subject.end()
                        .find(Id.of(ObjectKind.SCHEMA, id.name().parent()))
                        .filter(schema -> !schema.born().isOutline())
                        .isPresent()
                && !DeployLog.ownTables(subject.head().home().schema()).contains(id.name())
                && !id.name().last().equalsIgnoreCase("flyway_schema_history");
    }

    /** Whether {@link DefinedLater} or {@link ObjectInUse} has a better way to say it. */
    private static boolean isExplained(Subject subject, Subject.Need need, Id id) {
        Timeline fromEmpty = subject.head().fromEmpty();
        boolean comesLater = fromEmpty.steps().stream()
                .filter(step -> need.step().isPresent() && step.action().equals(need.action()))
                .anyMatch(step -> DefinedLater.creator(fromEmpty, step, id).isPresent());
        boolean isDefinition = need.step().isEmpty() || need.action().statement() instanceof Create;
        return comesLater || (isDefinition && subject.removes(id));
    }
}
