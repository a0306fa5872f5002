package dev.firn.review.lint.results;

import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.Statements;
import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Dml;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Statement;
import dev.firn.sql.tree.Trees;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows a stream's rows to a MERGE: through subqueries, CTEs, views, and work tables that other statements fill. */
final class BatchFlow {
    private static final Set<String> TOTALS = Set.of("SUM", "COUNT", "COUNT_IF", "AVG");

    private final List<Subject.Part> everything;
    private final Set<Id> visiting = new HashSet<>();

    /** A MERGE, and the stream's rows that it is given. */
    record Fed(Subject.Part part, Dml.Merge merge, Batch batch) {
        /** Whether it applies a standard stream's own actions, and so copies its source's present state, whatever that is. */
        boolean isMirror() {
            return Statements.columnNames(merge).contains("METADATA$ACTION")
                    && Trees.find(merge.source(), Relation.Table.class).stream()
                            .anyMatch(table -> table.changes() == Relation.Changes.DEFAULT
                                    || part.schema()
                                            .find(part.relation(table.name()))
                                            .filter(stream -> stream.is(ObjectKind.STREAM) && !stream.isAppendOnly())
                                            .isPresent());
        }

        String target() {
            return merge.target().name().equals(Name.of("SELF"))
                    ? part.owner()
                    : part.relation(merge.target().name()).toString();
        }
    }

    /** What the names in a query mean. */
    private record Context(Namespace namespace, Schema schema, Map<String, Optional<Batch>> ctes) {
        static Context of(Subject.Part part) {
            return new Context(part.namespace(), part.schema(), Map.of());
        }

        Id id(Relation.Table table) {
            return namespace.id(ObjectKind.TABLE, table.name());
        }
    }

    private BatchFlow(List<Subject.Part> everything) {
        this.everything = everything;
    }

    static List<Fed> merges(Subject subject) {
        BatchFlow flow = new BatchFlow(subject.parts());
        List<Fed> merges = new ArrayList<>();
        for (Subject.Part part : flow.everything) {
            if (part.run().statement() instanceof Dml.Merge merge) {
                flow.relation(merge.source(), Context.of(part))
                        .ifPresent(batch -> merges.add(new Fed(part, merge, batch)));
            }
        }
        return merges;
    }

    private Optional<Batch> relation(@Nullable Relation relation, Context context) {
        if (relation instanceof Relation.Table table) {
            return table(table, context);
        } else if (relation instanceof Relation.Derived derived) {
            return query(derived.query(), context);
        }
        return relation instanceof Relation.Join join ? join(join, context) : Optional.empty();
    }

    private Optional<Batch> table(Relation.Table table, Context context) {
        Optional<Batch> cte = context.ctes().get(table.name().last());
        if (cte != null && table.name().size() == 1) {
            return cte;
        }
        Id id = context.id(table);
        if (table.changes() != null) {
            return changes("the changes of " + id, id, table.changes() == Relation.Changes.APPEND_ONLY, context);
        }
        Optional<DatabaseObject> object = context.schema().find(id);
        if (object.flatMap(DatabaseObject::streamSource).isPresent()) {
            return changes(
                    id.toString(),
                    object.get().streamSource().orElseThrow(),
                    object.get().isAppendOnly(),
                    context);
        }
        if (!visiting.add(id)) {
            return Optional.empty();
        }
        Optional<Batch> batch = object.filter(view -> view.is(ObjectKind.VIEW)).isPresent()
                ? object.get()
                        .body()
                        .flatMap(body -> body instanceof Query query
                                ? query(query, new Context(object.get().namespace(), context.schema(), Map.of()))
                                : Optional.empty())
                : workTable(id, context.schema());
        visiting.remove(id);
        return batch;
    }

    /** The net changes of a table that has one row for each key are its present state, so none of them is stale. */
    private Optional<Batch> changes(String stream, Id source, boolean appendOnly, Context context) {
        boolean isKeyed = !writes(source, Dml.Merge.class).isEmpty()
                || context.schema()
                        .find(source)
                        .filter(table -> table.is(ObjectKind.DYNAMIC_TABLE)
                                || !table.primaryKey().isEmpty())
                        .isPresent();
        return Optional.of(new Batch(stream, Optional.empty(), Map.of(), appendOnly || !isKeyed, false));
    }

    private Optional<Batch> workTable(Id table, Schema schema) {
        if (!schema.isEmptiedByCode(table)) {
            return Optional.empty();
        }
        return writes(table, Dml.class).stream()
                .flatMap(part ->
                        inserted(part.run().statement()).flatMap(rows -> query(rows, Context.of(part))).stream())
                .min(Comparator.comparing(batch -> batch.key().isPresent()));
    }

    private static Optional<Query> inserted(Statement statement) {
        if (statement instanceof Dml.MultiInsert several) {
            return Optional.of(several.rows());
        }
        return statement instanceof Dml.Insert insert ? Optional.of(insert.rows()) : Optional.empty();
    }

    private List<Subject.Part> writes(Id table, Class<? extends Dml> kind) {
        return everything.stream()
                .filter(part -> kind.isInstance(part.run().statement())
                        && Effect.of(part.run().statement()).targets().stream()
                                .anyMatch(target -> part.relation(target).equals(table)))
                .toList();
    }

    private Optional<Batch> join(Relation.Join join, Context context) {
        Optional<Batch> left = relation(join.left(), context);
        Optional<Batch> right = relation(join.right(), context)
                .map(rows -> join.kind().equals("INNER") && left.isEmpty() ? rows.picking() : rows);
        // A full join keeps every row of both sides, so it is only as unique as the worse of them.
        boolean keepsBoth = join.kind().equals("FULL");
        Optional<Batch> batch = Stream.concat(left.stream(), right.stream())
                .max(Comparator.comparing(side -> side.key().isPresent() != keepsBoth));
        Optional<Set<String>> ledger = join.kind().equals("INNER")
                        && (left.isPresent() ? join.right() : join.left()) instanceof Relation.Table other
                ? ledgerKey(context.id(other), Statements.columnNames(join.on()))
                        .filter(Statements.columnNames(join.on())::containsAll)
                : Optional.empty();
        return batch.map(rows -> ledger.map(key -> rows.uniqueIn(key).current()).orElse(rows));
    }

    /**
     * The key of a table in which another MERGE records each key's newest version, if a join matches that
     * version. Only the newest rows get through such a join, and the other MERGE answers for which they are.
     */
    private Optional<Set<String>> ledgerKey(Id table, Set<String> joined) {
        for (Subject.Part part : writes(table, Dml.Merge.class)) {
            Dml.Merge merge = (Dml.Merge) part.run().statement();
            Set<String> key = Statements.columnNames(merge.on());
            Set<String> version = Statements.columnNames(Trees.find(merge.source(), Query.Order.class));
            merge.clauses().forEach(clause -> version.addAll(Statements.columnNames(clause.condition())));
            version.removeAll(key);
            if (!Collections.disjoint(joined, version)) {
                return Optional.of(key);
            }
        }
        return Optional.empty();
    }

    private Optional<Batch> query(QueryBody body, Context context) {
        if (body instanceof Query query) {
            Map<String, Optional<Batch>> ctes = new HashMap<>(context.ctes());
            Context inner = new Context(context.namespace(), context.schema(), ctes);
            query.with().forEach(cte -> ctes.put(cte.name(), query(cte.query(), inner)));
            return query(query.body(), inner);
        } else if (body instanceof QueryBody.SetOperation operation) {
            Optional<Batch> left = query(operation.left(), context);
            return operation.operator().startsWith("UNION")
                    ? left.or(() -> query(operation.right(), context)).map(Batch::notUnique)
                    : left;
        }
        return body instanceof QueryBody.Select select
                ? relation(select.from(), context).map(batch -> select(select, filtered(select, batch, context)))
                : Optional.empty();
    }

    /** The two conditions that leave one row for each key: being in a ledger, and being one half of a net change. */
    private Batch filtered(QueryBody.Select select, Batch batch, Context context) {
        Optional<Batch> inLedger = Trees.find(select.where(), Expression.InQuery.class).stream()
                .flatMap(test -> Trees.find(test.query(), Relation.Table.class).stream()
                        .flatMap(table -> ledgerKey(context.id(table), Statements.columnNames(test.values())).stream()))
                .findFirst()
                .map(key -> batch.uniqueIn(key).current());
        if (select.from() instanceof Relation.Table table
                && table.changes() == Relation.Changes.DEFAULT
                && select.where() instanceof Expression.Operation test
                && test.operator() == Expression.Operator.EQUAL
                && Statements.columnNames(test).equals(Set.of("METADATA$ACTION"))) {
            return writes(context.id(table), Dml.Merge.class).stream()
                    .map(part -> Statements.columnNames(((Dml.Merge) part.run().statement()).on()))
                    .findFirst()
                    .map(batch::uniqueIn)
                    .orElse(batch);
        }
        return inLedger.orElse(batch);
    }

    private static Batch select(QueryBody.Select select, Batch input) {
        Map<String, Set<String>> ranks = new HashMap<>();
        input.ranks().forEach((name, partition) -> ranks.put(name, outputs(select, partition)));
        for (QueryBody.Item item : select.items()) {
            partition(select, item.value()).ifPresent(partition -> ranks.put(Statements.label(item), partition));
        }
        Optional<Set<String>> key = partition(select, select.qualify())
                .or(() -> Statements.columnNames(Arrays.asList(select.where(), select.qualify())).stream()
                        .map(ranks::get)
                        .filter(Objects::nonNull)
                        .findFirst())
                .or(() -> grouping(select))
                .or(() -> input.key().map(columns -> outputs(select, columns)))
                .or(() -> select.distinct() ? Optional.of(labels(select.items().stream())) : Optional.empty());
        boolean isTotal =
                grouping(select).isPresent() && select.items().stream().anyMatch(BatchFlow::isTotal);
        return new Batch(input.stream(), key, ranks, input.mayBeStale(), isTotal || input.isTotal());
    }

    /** RANK and DENSE_RANK are left out, since rows can tie in them. */
    private static Optional<Set<String>> partition(QueryBody.Select select, @Nullable Expression expression) {
        return Trees.find(expression, Expression.Call.class).stream()
                .filter(call -> call.name().last().equals("ROW_NUMBER"))
                .flatMap(call -> Stream.ofNullable(call.window()))
                .map(window -> outputs(select, Statements.columnNames(window.partition())))
                .findFirst();
    }

    private static Optional<Set<String>> grouping(QueryBody.Select select) {
        if (select.groupByAll()) {
            // An entry with a call in it may be an aggregate, so only the plain ones are known to be in the key.
            return Optional.of(labels(select.items().stream()
                    .filter(item -> Trees.find(item, Expression.Call.class).isEmpty())));
        }
        Set<String> key = outputs(select, Statements.columnNames(select.groupBy()));
        key.addAll(labels(IntStream.range(0, select.items().size())
                .filter(index -> select.groupBy()
                        .contains(new Expression.Literal(DataType.Kind.NUMBER, String.valueOf(index + 1))))
                .mapToObj(select.items()::get)));
        return select.groupBy().isEmpty() ? Optional.empty() : Optional.of(key);
    }

    private static boolean isTotal(QueryBody.Item item) {
        return Trees.find(item, Expression.Call.class).stream()
                .anyMatch(call -> TOTALS.contains(call.name().last()));
    }

    private static Set<String> labels(Stream<QueryBody.Item> items) {
        return items.filter(item -> !(item.value() instanceof Expression.Literal))
                .map(Statements::label)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The names under which columns leave a SELECT. */
    private static Set<String> outputs(QueryBody.Select select, Set<String> columns) {
        Set<String> labels = labels(select.items().stream());
        boolean keepsAll = select.items().stream().anyMatch(item -> item.value() instanceof Expression.Star);
        return columns.stream()
                .map(column -> select.items().stream()
                        .filter(item -> !keepsAll
                                && !labels.contains(column)
                                && Statements.columnNames(item).contains(column))
                        .map(Statements::label)
                        .findFirst()
                        .orElse(column))
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
