package dev.firn.sql.effect;

import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Trees;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a dynamic table's query means for its refreshes. The trees are the query, and the views and functions that it uses.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/dynamic-tables/supported-queries">Supported queries</a>
 */
public final class Incrementality {
    private static final String CLOCK = "CURRENT_(TIMESTAMP|DATE|TIME)|LOCALTIME(STAMP)?|SYSDATE|SYSTIMESTAMP|GETDATE";
    private static final String UNREPEATABLE =
            "RANDOM|UUID_STRING|GETVARIABLE|CURRENT_(ROLE|ACCOUNT|DATABASE|SCHEMA|WAREHOUSE)";

    private Incrementality() {}

    /** The first thing that keeps them from being incremental. */
    public static Optional<String> blocker(List<?> trees) {
        return Stream.of(
                        Trees.find(trees, QueryBody.SetOperation.class).stream()
                                .map(QueryBody.SetOperation::operator)
                                .filter(name -> !name.startsWith("UNION"))
                                .findFirst(),
                        Trees.find(trees, Query.class).stream()
                                .filter(query -> query.limit() != null)
                                .findFirst()
                                .map(query -> "LIMIT"),
                        Stream.of(Expression.Subquery.class, Expression.Exists.class, Expression.InQuery.class)
                                .filter(type -> !Trees.find(trees, type).isEmpty())
                                .findFirst()
                                .map(type -> "a subquery outside FROM"),
                        Trees.find(trees, Relation.Join.class).stream()
                                .filter(join ->
                                        join.kind().matches("LEFT|RIGHT|FULL") && !Joins.isEqualities(join.on()))
                                .findFirst()
                                .map(join -> "an outer join on something other than equality"),
                        Stream.of(Expression.Grouping.class, Relation.Unpivot.class)
                                .filter(type -> !Trees.find(trees, type).isEmpty())
                                .findFirst()
                                .map(type -> "grouping sets or UNPIVOT"),
                        Trees.find(trees, Relation.Pivot.class).stream()
                                .filter(pivot -> pivot.values().isEmpty())
                                .findFirst()
                                .map(pivot -> "a PIVOT whose values are not listed"),
                        call(trees, UNREPEATABLE + "|MEDIAN|SEQ[1248]|GENERATOR"),
                        call(Trees.find(trees, QueryBody.Item.class), CLOCK).map(name -> name + " in the select list"))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** Whether the result can change although no source has. */
    public static boolean isVolatile(List<?> trees) {
        return call(trees, CLOCK + "|" + UNREPEATABLE).isPresent();
    }

    private static Optional<String> call(Object trees, String names) {
        return Trees.find(trees, Expression.Call.class).stream()
                .map(call -> call.name().sql())
                .filter(name -> name.matches(names))
                .findFirst();
    }
}
