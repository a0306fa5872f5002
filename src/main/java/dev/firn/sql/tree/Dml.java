package dev.firn.sql.tree;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that changes the rows of one table. */
public sealed interface Dml extends Statement {
    Relation.Table target();

    /** INSERT [OVERWRITE]. No columns means all of them. */
    record Insert(Relation.Table target, List<String> columns, Query rows, boolean overwrite) implements Dml {}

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
    record Clause(Action action, @Nullable Expression condition, List<String> columns, List<Expression> values) {}

    /** What a WHEN clause does. INSERT is for rows that are not matched, the others for rows that are. */
    enum Action {
        INSERT,
        UPDATE,
        DELETE
    }
}
