package dev.firn.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that changes rows. */
public sealed interface Dml extends Statement {
    Relation.Table target();

    /** INSERT [OVERWRITE]. No columns means all of them. */
    record Insert(Relation.Table target, List<String> columns, Query rows, boolean overwrite) implements Dml {}

    /** INSERT ALL, or INSERT FIRST if a row takes only the first branch that fits it. Its target is the first of them. */
    record MultiInsert(List<Branch> branches, boolean first, Query rows, boolean overwrite) implements Dml {
        @Override
        public Relation.Table target() {
            return branches.get(0).targets().get(0).table();
        }
    }

    /** A WHEN of a multi-table INSERT. With no condition it is the ELSE, or the only branch. */
    record Branch(@Nullable Expression condition, List<Into> targets) {}

    /** An INTO of a multi-table INSERT. No values means the query's columns. */
    record Into(Relation.Table table, List<String> columns, List<Expression> values) {}

    /** UPDATE. */
    record Update(
            Relation.Table target,
            List<Assignment> assignments,
            @Nullable Relation from,
            @Nullable Expression where) implements Dml {}

    /** DELETE. */
    record Delete(
            Relation.Table target,
            @Nullable Relation using,
            @Nullable Expression where) implements Dml {}

    /** MERGE. */
    record Merge(Relation.Table target, Relation source, Expression on, List<Clause> clauses) implements Dml {}

    /** {@code column = value}. */
    record Assignment(String column, Expression value) {}

    /** One WHEN of a MERGE. UPDATE and INSERT pair columns with values; an INSERT with no columns means all of them. */
    record Clause(Action action, @Nullable Expression condition, List<String> columns, List<Expression> values) {
        /** Whether it says ALL BY NAME in place of any values. */
        public boolean byName() {
            return action != Action.DELETE && values.isEmpty();
        }
    }

    /** What a WHEN clause does. INSERT is for rows that are not matched, the others for rows that are. */
    enum Action {
        INSERT,
        UPDATE,
        DELETE
    }
}
