package dev.firn.review.lint.results;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Action;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Block;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Statement;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Two statements write from one stream with a commit between them, so the second finds it empty. */
final class StreamConsumedTwice extends Rule {
    StreamConsumedTwice() {
        super(Basis.END_STATE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        List<Subject.Program> programs = subject.programs();
        IdentityHashMap<Statement, Subject.Part> parts = new IdentityHashMap<>();
        programs.forEach(
                program -> program.parts().forEach(part -> parts.put(part.run().statement(), part)));
        // A procedure that others call is judged as they call it, since the transaction may be theirs.
        Set<Action> called = subject.end().objects().stream()
                .flatMap(caller -> subject.end().reach(caller).stream().skip(1))
                .map(DatabaseObject::defined)
                .collect(Collectors.toSet());
        for (Subject.Program program : programs) {
            boolean isCalled = program.parts().stream()
                    .anyMatch(part ->
                            called.contains(part.action()) && !(part.run().statement() instanceof Create));
            if (!isCalled) {
                new Session(parts, report).run(program.steps());
            }
        }
    }

    /** Follows one path through a program, keeping track of its transaction. */
    private static final class Session {
        private final IdentityHashMap<Statement, Subject.Part> parts;
        private final Consumer<Objection> report;
        private final Set<Id> committed = new HashSet<>();
        private final Set<Id> uncommitted = new HashSet<>();
        private final Deque<DatabaseObject> calls = new ArrayDeque<>();
        private boolean inTransaction;

        Session(IdentityHashMap<Statement, Subject.Part> parts, Consumer<Objection> report) {
            this.parts = parts;
            this.report = report;
        }

        /** False if the steps end in RETURN or RAISE. */
        boolean run(List<Block.Step> steps) {
            for (Block.Step step : steps) {
                if (step instanceof Block.Run run) {
                    run(run.statement());
                } else if (step instanceof Block.If choice) {
                    either(choice.then(), choice.otherwise());
                } else if (step instanceof Block.While loop) {
                    run(loop.steps());
                } else if (step instanceof Block.ForRange loop) {
                    run(loop.steps());
                } else if (step instanceof Block.ForRows loop) {
                    run(loop.steps());
                } else if (step instanceof Block.Return
                        || step instanceof Block.ReturnRows
                        || step instanceof Block.Raise) {
                    return false;
                }
            }
            return true;
        }

        private void either(List<Block.Step> first, List<Block.Step> second) {
            List<Session> continuing = Stream.of(first, second)
                    .flatMap(steps -> Stream.of(copy()).filter(branch -> branch.run(steps)))
                    .toList();
            for (Session branch : continuing) {
                committed.addAll(branch.committed);
                uncommitted.addAll(branch.uncommitted);
            }
            inTransaction = continuing.stream().allMatch(branch -> branch.inTransaction);
        }

        private Session copy() {
            Session copy = new Session(parts, report);
            copy.committed.addAll(committed);
            copy.uncommitted.addAll(uncommitted);
            copy.calls.addAll(calls);
            copy.inTransaction = inTransaction;
            return copy;
        }

        private void run(Statement statement) {
            Subject.Part part = parts.get(statement);
            if (statement instanceof Block block) {
                run(block.steps());
            } else if (statement instanceof Command.Transaction transaction) {
                if (transaction == Command.Transaction.ROLLBACK) {
                    uncommitted.clear();
                }
                inTransaction = transaction == Command.Transaction.BEGIN;
            } else if (statement instanceof Create || statement instanceof Alter || statement instanceof Command.Drop) {
                // https://docs.snowflake.com/en/sql-reference/transactions: DDL commits the open transaction.
                inTransaction = false;
            } else if (part != null && statement instanceof Command.Call call) {
                part.schema()
                        .find(part.namespace()
                                .id(ObjectKind.PROCEDURE, call.call().name()))
                        .ifPresent(this::call);
            } else if (part != null) {
                consume(part);
            }
            if (!inTransaction) {
                committed.addAll(uncommitted);
                uncommitted.clear();
            }
        }

        private void call(DatabaseObject procedure) {
            if (!calls.contains(procedure)) {
                calls.push(procedure);
                procedure.body().ifPresent(this::run);
                calls.pop();
            }
        }

        private void consume(Subject.Part part) {
            for (Id stream : part.schema().streamsConsumedBy(part.run(), part.namespace())) {
                if (committed.contains(stream)) {
                    report.accept(new Objection(
                            part.place(),
                            part.owner() + " " + stream,
                            "%s writes from %s after an earlier statement has consumed it."
                                    .formatted(part.owner(), stream),
                            "The first commit moves the stream on, so this statement would never see those rows.",
                            "put both between BEGIN TRANSACTION and COMMIT, with no DDL in between."));
                }
                uncommitted.add(stream);
            }
        }
    }
}
