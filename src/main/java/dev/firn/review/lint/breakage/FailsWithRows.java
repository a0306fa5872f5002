package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Names;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Columns;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Dml;
import java.util.Optional;
import java.util.function.Consumer;

/** A change that an empty table takes, and so every test, and a table with rows does not. */
final class FailsWithRows extends Rule {
    FailsWithRows() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            Optional<DatabaseObject> table = step.was()
                    .filter(was -> was.is(ObjectKind.TABLE)
                            && step.ended().isEmpty()
                            && !was.born().file().equals(step.file())
                            && !subject.end().isWorkTable(was));
            if (table.isEmpty()
                    || step.effect().deed() == Effect.Deed.MOVE
                    || step.now().isEmpty()
                    || (step.statement() instanceof Alter alter && alter.change() instanceof Alter.RenameColumn)) {
                continue;
            }
            for (Definition.Column column : step.now().get().shape().columns()) {
                Optional<Definition.Column> old = table.get().shape().column(column.name());
                String name = table.get() + "." + Names.column(column.name());
                boolean isAdded =
                        old.isEmpty() && (table.get().shape().complete() || step.statement() instanceof Alter);
                if (isAdded && (Columns.counts(column) || (column.notNull() && column.defaultValue() == null))) {
                    report.accept(new Objection(
                            Place.of(step.action()),
                            name,
                            "This adds %s %s."
                                    .formatted(
                                            name,
                                            Columns.counts(column)
                                                    ? "with a counter as its default"
                                                    : "as NOT NULL with no default"),
                            "Snowflake refuses that on a table with rows, so it passes on an empty database and fails in production.",
                            "give it a constant default; or add it plain, fill it, and then SET NOT NULL."));
                } else if (old.filter(was -> !was.notNull() && was.defaultValue() == null)
                                .isPresent()
                        && column.notNull()
                        && !isFilled(subject, step, column.name())) {
                    report.accept(new Objection(
                            Place.of(step.action()),
                            name,
                            "This makes %s NOT NULL, and no migration has filled it.".formatted(name),
                            "The deploy stops here if one row has no value in it.",
                            "first UPDATE ... WHERE %s IS NULL.".formatted(Names.column(column.name()))));
                }
            }
        }
    }

    private static boolean isFilled(Subject subject, Step step, String column) {
        return subject.head().fromEmpty().steps().stream()
                .takeWhile(earlier -> !earlier.action().equals(step.action()))
                .anyMatch(earlier -> earlier.statement() instanceof Dml
                        && !(earlier.statement() instanceof Dml.Insert)
                        && earlier.target().equals(step.target())
                        && earlier.usage().uses(step.target().orElseThrow(), column));
    }
}
