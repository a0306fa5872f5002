package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Names;
import dev.firn.schema.Usage;
import dev.firn.sql.tree.Create;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Something names a column that none of the relations in its scope has. */
final class UnknownColumn extends Rule {
    UnknownColumn() {
        super(Basis.END_STATE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        List<Subject.Need> needs = new ArrayList<>(subject.needsOfSteps());
        needs.addAll(subject.needsAtEnd());
        // One that the base uses too, and never had, was added by hand.
        Set<Usage.ColumnUse> assumed = subject.needsOfBase().stream()
                .flatMap(need -> need.usage().unknownColumns().stream())
                .filter(unknown -> !isLeftToColumnInUse(
                        Subject.whole(subject.change().orElseThrow().base()), unknown))
                .flatMap(UnknownColumn::readings)
                .collect(Collectors.toSet());
        for (Subject.Need need : needs) {
            boolean isDefinition = need.step().isEmpty() || need.action().statement() instanceof Create;
            for (Usage.UnknownColumn unknown : need.usage().unknownColumns()) {
                if ((!isDefinition || !isLeftToColumnInUse(subject, unknown))
                        && readings(unknown).noneMatch(assumed::contains)) {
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

    private static Stream<Usage.ColumnUse> readings(Usage.UnknownColumn unknown) {
        return unknown.candidates().stream().map(relation -> new Usage.ColumnUse(relation, unknown.column()));
    }

    private static boolean isLeftToColumnInUse(Subject subject, Usage.UnknownColumn unknown) {
        return subject.steps().stream()
                .filter(step ->
                        step.target().filter(unknown.candidates()::contains).isPresent())
                .anyMatch(step -> Subject.columnsRemovedBy(step).contains(unknown.column()));
    }
}
