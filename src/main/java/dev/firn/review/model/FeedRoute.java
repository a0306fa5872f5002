package dev.firn.review.model;

import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.Statements;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The way from a stage into a raw table that {@code firn load} takes. No migration has that COPY, but the view
 * {@code ops.feeds} tells the loader both ends, and its rows are constants.
 */
public record FeedRoute(String feed, Id stage, Id rawTable) {
    private static final Id FEEDS = Id.relation(Name.of("OPS", "FEEDS"));

    /** Those feeds whose name, stage path and raw table are written out, or joined with {@code ||}. */
    public static List<FeedRoute> in(Schema schema) {
        return schema.find(FEEDS).stream()
                .flatMap(view -> view.body().stream()
                        .flatMap(body -> body instanceof Query query ? rows(query).stream() : Stream.empty())
                        .flatMap(row -> route(row, view.namespace()).stream()))
                .toList();
    }

    private static Optional<FeedRoute> route(Map<String, String> row, Namespace namespace) {
        Optional<Name> stage = Names.parse(row.getOrDefault("STAGE_PATH", "").replaceAll("^@|/.*", ""));
        return Names.parse(row.getOrDefault("RAW_TABLE", ""))
                .flatMap(table -> stage.map(name -> new FeedRoute(
                        row.getOrDefault("FEED", ""),
                        namespace.id(ObjectKind.STAGE, name),
                        namespace.id(ObjectKind.TABLE, table))));
    }

    /** The rows of a query over constants, each without the values that are anything more. */
    private static List<Map<String, String>> rows(QueryBody body) {
        if (body instanceof Query query) {
            return rows(query.body());
        } else if (body instanceof QueryBody.SetOperation union) {
            return Stream.concat(rows(union.left()).stream(), rows(union.right()).stream())
                    .toList();
        } else if (body instanceof QueryBody.Select select) {
            List<String> labels = select.items().stream().map(Statements::label).toList();
            List<Expression> values =
                    select.items().stream().map(QueryBody.Item::value).toList();
            return inputs(select.from()).stream()
                    .map(input -> row(labels, values, input))
                    .toList();
        }
        return List.of();
    }

    private static List<Map<String, String>> inputs(@Nullable Relation from) {
        if (from instanceof Relation.Derived derived) {
            return Trees.find(derived, QueryBody.Values.class).stream()
                    .flatMap(values -> values.rows().stream())
                    .map(values -> row(derived.columns(), values, Map.of()))
                    .toList();
        }
        return List.of(Map.of());
    }

    private static Map<String, String> row(List<String> labels, List<Expression> values, Map<String, String> input) {
        Map<String, String> row = new HashMap<>();
        for (int index = 0; index < Math.min(labels.size(), values.size()); index++) {
            String label = labels.get(index);
            value(values.get(index), input).ifPresent(text -> row.put(label, text));
        }
        return row;
    }

    private static Optional<String> value(Expression expression, Map<String, String> input) {
        if (expression instanceof Expression.Literal literal) {
            return Optional.of(literal.text());
        } else if (expression instanceof Expression.Column column) {
            return Optional.ofNullable(input.get(column.name().last()));
        } else if (expression instanceof Expression.Operation joined
                && joined.operator() == Expression.Operator.CONCATENATE) {
            return joined.operands().stream()
                    .map(operand -> value(operand, input))
                    .reduce(Optional.of(""), (left, right) -> left.flatMap(start -> right.map(start::concat)));
        }
        return Optional.empty();
    }
}
