package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.Statements;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Position;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Block;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Dml;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Staging;
import dev.firn.sql.tree.Statement;
import dev.firn.sql.tree.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The statements with which a deploy writes to tables whose rows matter. */
final class StoredRows {
    private StoredRows() {}

    /** The statement is the step's own, or one in a procedure that its file defines and calls. */
    record Write(Step step, Statement statement, Id table) {}

    static List<Write> writes(Subject subject) {
        List<Write> writes = new ArrayList<>();
        for (Step step : subject.steps()) {
            add(step, step.statement(), step.namespace(), writes);
            if (step.statement() instanceof Command.Call call) {
                step
                        .before()
                        .find(step.namespace()
                                .id(ObjectKind.PROCEDURE, call.call().name()))
                        .stream()
                        .flatMap(procedure -> step.before().reach(procedure).stream())
                        .filter(procedure -> procedure.defined().file().equals(step.file()))
                        .forEach(procedure -> procedure.body().stream()
                                .flatMap(body -> Statements.leaves(body, Position.START).stream())
                                .forEach(run -> add(step, run.statement(), procedure.namespace(), writes)));
            }
        }
        return writes.stream().filter(write -> matters(subject, write)).toList();
    }

    private static void add(Step step, Statement statement, Namespace namespace, List<Write> writes) {
        if (statement instanceof Dml || statement instanceof Command.Truncate) {
            Effect.of(statement)
                    .target()
                    .ifPresent(table -> writes.add(new Write(step, statement, namespace.id(ObjectKind.TABLE, table))));
        }
    }

    private static boolean matters(Subject subject, Write write) {
        // Applying a stream is the pipeline's own work, which the rules about results judge.
        Step step = write.step();
        boolean appliesStream = !step.before()
                        .streamsConsumedBy(
                                new Block.Run(write.statement(), List.of(), Position.START), step.namespace())
                        .isEmpty()
                || Trees.find(write.statement(), Relation.Table.class).stream()
                        .anyMatch(table -> table.changes() != null);
        boolean isOwn = step.before()
                .find(write.table())
                .filter(table -> table.born().file().path().equals(step.file().path())
                        || subject.end().isWorkTable(table)
                        || isReferenceData(subject, table))
                .isPresent();
        return !appliesStream && !isOwn;
    }

    /** A table that a repeatable merges constants into, and that no code writes, has all its rows in the repository. */
    private static boolean isReferenceData(Subject subject, DatabaseObject table) {
        Schema end = subject.end();
        List<Step> fills = subject.head().fromEmpty().steps().stream()
                .filter(step -> step.target().equals(Optional.of(table.id())))
                .filter(step -> step.statement() instanceof Dml.Insert
                        || step.statement() instanceof Dml.Merge
                        || step.statement() instanceof Staging.Load)
                .toList();
        return fills.stream()
                        .anyMatch(step -> step.statement() instanceof Dml.Merge
                                && step.file().isRepeatable())
                && fills.stream()
                        .allMatch(step ->
                                List.of(table.id()).containsAll(step.usage().inputs()))
                && end.objects().stream()
                        .noneMatch(object -> end.usage(object).outputs().contains(table.id()));
    }
}
