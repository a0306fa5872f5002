package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Names;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Create;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A column with data is dropped, by name or by leaving it out of a CREATE OR ALTER. */
final class ColumnDropped extends Rule {
    ColumnDropped() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            Optional<DatabaseObject> table = storingTable(subject, step);
            boolean isRename = step.statement() instanceof Alter alter && alter.change() instanceof Alter.RenameColumn;
            List<String> columns = Subject.columnsRemovedBy(step).stream()
                    .filter(column -> existedBeforeFile(subject, step, column))
                    .toList();
            if (table.isPresent() && !isRename && !columns.isEmpty()) {
                String dropped = Names.columns(columns) + " from " + table.get();
                report.accept(new Objection(
                        Place.of(step.action()),
                        dropped,
                        "This drops " + dropped + ".",
                        step.is(Create.Mode.OR_ALTER)
                                ? "CREATE OR ALTER drops a column that is left out or renamed, and its values with it."
                                : "Its values are lost: a column cannot be undropped.",
                        "stop writing the column and leave it; or keep its values with RENAME COLUMN."));
            }
        }
    }

    /** The step's target, if it is changed in place and has rows that nothing would compute again. */
    static Optional<DatabaseObject> storingTable(Subject subject, Step step) {
        return step.was()
                .filter(was ->
                        !step.is(Create.Mode.PLAIN) && (was.is(ObjectKind.TABLE) || was.isStatefulDynamicTable()))
                .filter(was ->
                        step.now().filter(now -> now.born().equals(was.born())).isPresent())
                .filter(was ->
                        Losses.isOlderThanFile(was, step) && !subject.end().isWorkTable(was));
    }

    private static boolean existedBeforeFile(Subject subject, Step step, String column) {
        Step first = subject.steps().stream()
                .filter(other -> other.file().equals(step.file()))
                .findFirst()
                .orElseThrow();
        boolean isAddedHere = subject.steps().stream()
                .filter(other ->
                        other.file().equals(step.file()) && other.target().equals(step.target()))
                .anyMatch(other -> other.statement() instanceof Alter alter
                        && alter.change() instanceof Alter.AddColumns add
                        && add.columns().stream().anyMatch(added -> added.name().equals(column)));
        return !isAddedHere
                || step.target()
                        .flatMap(first.before()::find)
                        .flatMap(table -> table.shape().column(column))
                        .isPresent();
    }
}
