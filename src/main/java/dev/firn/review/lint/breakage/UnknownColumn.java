package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Severity;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Names;
import dev.firn.schema.Usage;
import dev.firn.sql.tree.Create;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Something names a column that none of the relations in its scope has. */
final class UnknownColumn extends Rule {
    UnknownColumn() {
        super(Severity.ERROR, Basis.END_STATE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        List<Subject.Need> needs = new ArrayList<>(subject.needsOfSteps());
        needs.addAll(subject.needsAtEnd());
        for (Subject.Need need : needs) {
            boolean isDefinition = need.step().isEmpty() || need.action().statement() instanceof Create;
            for (Usage.UnknownColumn unknown : need.usage().unknownColumns()) {
                if (!isDefinition || !isLeftToColumnInUse(subject, unknown)) {
                    String column = Names.column(unknown.column());
                    report.accept(new Objection(
                            Place.in(need.action(), unknown.position()),
                            need.owner() + " " + column,
                            "%s uses the column %s, which is not in %s by then."
                                    .formatted(
                                            need.owner(),
                                            column,
                                            unknown.candidates().isEmpty()
                                                    ? "its subquery"
                                                    : Names.list(unknown.candidates())),
                            need.step().isPresent()
                                    ? "The deploy would stop here."
                                    : "Snowflake finds that out only at run time, so the deploy would pass and every run fail.",
                            "correct the name, or add the column in a migration that runs earlier."));
                }
            }
        }
    }

    private static boolean isLeftToColumnInUse(Subject subject, Usage.UnknownColumn unknown) {
        return subject.steps().stream()
                .filter(step ->
                        step.target().filter(unknown.candidates()::contains).isPresent())
                .anyMatch(step -> Subject.columnsRemovedBy(step).contains(unknown.column()));
    }
}
