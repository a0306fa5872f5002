package dev.firn.review.lint.results;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Action;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.Statements;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Position;
import dev.firn.sql.Quoting;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Block;
import dev.firn.sql.tree.Dml;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Staging;
import dev.firn.sql.tree.Trees;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A task or its graph consumes a stream whose rows alone do not make its WHEN true. */
final class StreamUnwatched extends Rule {
    StreamUnwatched() {
        super(Basis.END_STATE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        Schema end = subject.end();
        for (DatabaseObject task : end.all(ObjectKind.TASK)) {
            Optional<Expression> when = task.conditioned()
                    .flatMap(Action::condition)
                    .map(query -> Trees.find(query, QueryBody.Item.class).get(0).value());
            if (when.isEmpty()) {
                continue;
            }
            List<DatabaseObject> graph =
                    Stream.concat(Stream.of(task), end.below(task).stream()).toList();
            Set<Id> written = graph.stream()
                    .flatMap(member -> end.reach(member).stream())
                    .flatMap(StreamUnwatched::filled)
                    .collect(Collectors.toSet());
            for (Id stream : graph.stream()
                    .flatMap(member -> end.streamsConsumedBy(member).stream())
                    .distinct()
                    .toList()) {
                if (!isFedBy(written, stream, end, new HashSet<>())
                        && holds(when.get(), stream, task.namespace()).equals(Optional.of(false))) {
                    report.accept(new Objection(
                            Place.of(task.conditioned().orElseThrow()).orAt(List.of(task)),
                            task + " " + stream,
                            "Rows in %s do not wake %s, which has to run for them to be consumed."
                                    .formatted(stream, task),
                            "They wait until something else wakes it, and the stream may go stale first.",
                            "add `or system$stream_has_data(%s)` to its WHEN."
                                    .formatted(Quoting.literal(stream.toString()))));
                }
            }
        }
    }

    /** Rows that the graph itself brings about are there only when it runs. */
    private static boolean isFedBy(Set<Id> written, Id relation, Schema schema, Set<Id> seen) {
        return written.contains(relation)
                || (seen.add(relation)
                        && schema.find(relation).stream()
                                .flatMap(object -> schema.usage(object).inputs().stream())
                                .anyMatch(source -> isFedBy(written, source, schema, seen)));
    }

    /** The condition when this stream alone has rows; empty if it depends on anything else. */
    private static Optional<Boolean> holds(Expression condition, Id stream, Namespace namespace) {
        if (condition instanceof Expression.Call call) {
            return Statements.testedStream(call)
                    .map(tested -> namespace.id(ObjectKind.STREAM, tested).equals(stream));
        } else if (condition instanceof Expression.Literal literal) {
            return Optional.of(literal.text().equalsIgnoreCase("TRUE"));
        } else if (condition instanceof Expression.Operation operation) {
            List<Optional<Boolean>> parts = operation.operands().stream()
                    .map(part -> holds(part, stream, namespace))
                    .toList();
            if (operation.operator() == Expression.Operator.NOT) {
                return parts.get(0).map(value -> !value);
            }
            Optional<Boolean> decisive = Optional.of(operation.operator() == Expression.Operator.OR);
            if (operation.operator() == Expression.Operator.OR || operation.operator() == Expression.Operator.AND) {
                return parts.contains(decisive)
                        ? decisive
                        : parts.contains(Optional.<Boolean>empty()) ? Optional.empty() : decisive.map(value -> !value);
            }
        }
        return Optional.empty();
    }

    /** Code that only corrects a table's rows is not where they come from. */
    private static Stream<Id> filled(DatabaseObject code) {
        return code.body().stream()
                .flatMap(body -> Statements.leaves(body, Position.START).stream())
                .map(Block.Run::statement)
                .filter(statement -> statement instanceof Dml.Insert
                        || statement instanceof Dml.MultiInsert
                        || statement instanceof Staging.Load
                        || (statement instanceof Dml.Merge merge
                                && merge.clauses().stream().anyMatch(clause -> clause.action() == Dml.Action.INSERT)))
                .flatMap(statement -> Effect.of(statement).targets().stream())
                .map(table -> code.namespace().id(ObjectKind.TABLE, table));
    }
}
