package dev.firn.sql.parse;

import dev.firn.sql.tree.Dml;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.merge.Merge;
import net.sf.jsqlparser.statement.merge.MergeDelete;
import net.sf.jsqlparser.statement.merge.MergeInsert;
import net.sf.jsqlparser.statement.merge.MergeOperation;
import net.sf.jsqlparser.statement.merge.MergeUpdate;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.update.Update;
import net.sf.jsqlparser.statement.update.UpdateSet;
import org.jspecify.annotations.Nullable;

/** Turns JSqlParser's INSERT, UPDATE, DELETE and MERGE into ours. */
final class DmlReader {
    private final Skeleton skeleton;
    private final QueryReader queries;
    private final ExpressionReader expressions;

    DmlReader(Skeleton skeleton) {
        this.skeleton = skeleton;
        this.queries = new QueryReader(skeleton);
        this.expressions = queries.expressions();
    }

    Statement statement(@Nullable Object node) {
        if (node instanceof Select select) {
            return queries.query(select);
        } else if (node instanceof Insert insert && insert.getSelect() != null) {
            UnreadClauses.refuse(skeleton, insert, "table columns select");
            return new Dml.Insert(
                    queries.table(insert.getTable()),
                    queries.identifiers(insert.getColumns()),
                    queries.query(insert.getSelect()),
                    skeleton.overwrites());
        } else if (node instanceof Update update) {
            UnreadClauses.refuse(skeleton, update, "table where updateSets fromItem joins");
            return new Dml.Update(
                    queries.table(update.getTable()),
                    assignments(update.getUpdateSets()),
                    update.getFromItem() == null ? null : queries.joined(update.getFromItem(), update.getJoins()),
                    expressions.optional(update.getWhere()));
        } else if (node instanceof Delete delete && delete.isHasFrom() && delete.getTable() != null) {
            return delete(delete);
        } else if (node instanceof Merge merge
                && merge.getOperations() != null
                && !merge.getOperations().isEmpty()) {
            UnreadClauses.refuse(
                    skeleton, merge, "table fromItem onCondition mergeInsert mergeUpdate insertFirst operations");
            return new Dml.Merge(
                    queries.table(merge.getTable()),
                    queries.relation(merge.getFromItem()),
                    expressions.read(merge.getOnCondition()),
                    merge.getOperations().stream().map(this::clause).toList());
        }
        throw skeleton.unexpectedAt(Integer.MAX_VALUE);
    }

    private Dml delete(Delete delete) {
        UnreadClauses.refuse(skeleton, delete, "table usingFromItemList where hasFrom");
        Relation using = null;
        for (FromItem item : Objects.requireNonNullElse(delete.getUsingFromItemList(), List.<FromItem>of())) {
            Relation next = queries.relation(item);
            using = using == null ? next : new Relation.Join("CROSS", using, next, null, List.of());
        }
        return new Dml.Delete(queries.table(delete.getTable()), using, expressions.optional(delete.getWhere()));
    }

    private Dml.Clause clause(MergeOperation operation) {
        if (operation instanceof MergeInsert insert) {
            UnreadClauses.refuse(skeleton, insert, "andPredicate columns values");
            return new Dml.Clause(
                    Dml.Action.INSERT,
                    expressions.optional(insert.getAndPredicate()),
                    queries.identifiers(insert.getColumns()),
                    expressions.all(insert.getValues()));
        } else if (operation instanceof MergeUpdate update) {
            UnreadClauses.refuse(skeleton, update, "andPredicate updateSets");
            List<Dml.Assignment> assignments = assignments(update.getUpdateSets());
            return new Dml.Clause(
                    Dml.Action.UPDATE,
                    expressions.optional(update.getAndPredicate()),
                    assignments.stream().map(Dml.Assignment::column).toList(),
                    assignments.stream().map(Dml.Assignment::value).toList());
        }
        UnreadClauses.refuse(skeleton, operation, "andPredicate");
        return new Dml.Clause(
                Dml.Action.DELETE,
                expressions.optional(((MergeDelete) operation).getAndPredicate()),
                List.of(),
                List.of());
    }

    private List<Dml.Assignment> assignments(List<UpdateSet> sets) {
        List<Dml.Assignment> assignments = new ArrayList<>();
        for (UpdateSet set : sets) {
            if (set.getColumns().size() != 1) {
                throw skeleton.unsupported("setting several columns from one value");
            }
            assignments.add(new Dml.Assignment(
                    queries.identifiers(set.getColumns()).get(0), expressions.read(set.getValues())));
        }
        return assignments;
    }
}
