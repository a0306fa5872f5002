package dev.firn.review.lint.results;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Id;
import dev.firn.schema.Statements;
import dev.firn.sql.DataType;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Dml;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A statement acts on a standard stream's DELETE rows, and does not tell them from the old halves of updates. */
final class UpdateTakenForDelete extends Rule {
    private static final String ACTION = "METADATA$ACTION";

    UpdateTakenForDelete() {
        super(Basis.END_STATE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Subject.Program program : subject.programs()) {
            for (Subject.Part part : program.parts()) {
                if (part.run().statement() instanceof Dml dml
                        && !changeReads(part, dml).isEmpty()
                        && singlesOutDeletes(dml)
                        && !mindsUpdates(part, dml)
                        && !isUndoneLater(program, part, dml)) {
                    Id stream = changeReads(part, dml).get(0);
                    report.accept(
                            new Objection(
                                    part.place(),
                                    part.owner() + " " + stream,
                                    "%s takes every DELETE among the changes in %s for a deletion."
                                            .formatted(part.owner(), stream),
                                    "An update arrives as a DELETE and an INSERT, so rows that were only updated would count as deleted.",
                                    "add `and not metadata$isupdate`, or keep one row for each key with its INSERT sorted first."));
                }
            }
        }
    }

    /** Each read of a standard stream or of CHANGES(INFORMATION => DEFAULT). */
    private static List<Id> changeReads(Subject.Part part, Dml dml) {
        return Trees.find(dml, Relation.Table.class).stream()
                .filter(table -> table.changes() == Relation.Changes.DEFAULT
                        || part.schema()
                                .find(part.relation(table.name()))
                                .filter(object -> object.is(ObjectKind.STREAM) && !object.isAppendOnly())
                                .isPresent())
                .map(table -> part.relation(table.name()))
                .toList();
    }

    /** A test inside SUM is left out: a running total needs both halves of an update. */
    private static boolean singlesOutDeletes(Dml dml) {
        Set<String> action = namesOfAction(dml);
        List<Expression.Operation> tests = new ArrayList<>();
        Trees.walk(dml, node -> {
            if (node instanceof Expression.Operation test
                    && !Collections.disjoint(action, Statements.columnNames(test))) {
                tests.add(test);
            }
            return !(node instanceof Expression.Call call && call.name().last().equals("SUM"));
        });
        return tests.stream()
                .anyMatch(test -> (test.operator() == Expression.Operator.EQUAL
                                && test.operands().contains(text("DELETE")))
                        || (test.operator() == Expression.Operator.NOT_EQUAL
                                && test.operands().contains(text("INSERT"))));
    }

    /** By the flag, by sorting the INSERT of a key first, or by joining the two halves. */
    private static boolean mindsUpdates(Subject.Part part, Dml dml) {
        Set<String> action = namesOfAction(dml);
        return Statements.columnNames(dml).contains("METADATA$ISUPDATE")
                || Trees.find(dml, Expression.Window.class).stream()
                        .anyMatch(window -> !window.order().isEmpty()
                                && !Collections.disjoint(
                                        action,
                                        Statements.columnNames(window.order().get(0))))
                || (changeReads(part, dml).size() > 1
                        && Trees.find(dml, QueryBody.SetOperation.class).isEmpty());
    }

    /** Deleting both kinds is right if the new halves are inserted afterwards. */
    private static boolean isUndoneLater(Subject.Program program, Subject.Part part, Dml dml) {
        return dml instanceof Dml.Delete
                && program
                        .parts()
                        .subList(
                                program.parts().indexOf(part) + 1,
                                program.parts().size())
                        .stream()
                        .anyMatch(later -> later.run().statement() instanceof Dml next
                                && next.target().name().equals(dml.target().name())
                                && !changeReads(later, next).isEmpty());
    }

    private static Set<String> namesOfAction(Dml dml) {
        Set<String> names = new HashSet<>(Set.of(ACTION));
        Trees.find(dml, QueryBody.Item.class).stream()
                .filter(item -> item.value() instanceof Expression.Column column
                        && column.name().last().equals(ACTION))
                .forEach(item -> names.add(Statements.label(item)));
        return names;
    }

    private static Expression text(String value) {
        return new Expression.Literal(DataType.Kind.TEXT, value);
    }
}
