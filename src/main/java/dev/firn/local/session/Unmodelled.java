package dev.firn.local.session;

import dev.firn.sql.Position;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.tree.Dml;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Trees;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The syntax that the parser reads and the engine does not run. Every tree passes through here first, so no feature
 * can overlook a clause. To run one, take its line away.
 */
public final class Unmodelled {
    private static final List<Function<Object, @Nullable String>> CONSTRUCTS = List.of(
            any(Expression.Method.class, "methods of class instances"),
            any(Relation.Hierarchy.class, "CONNECT BY"),
            named(Relation.Sectioned.class, Relation.Sectioned::clause),
            some(Expression.Call.class, Expression.Call::fromLast, "FROM LAST"),
            some(
                    Expression.Window.class,
                    window -> window.frame() != null && !window.frame().matches("[A-Z0-9 ]+"),
                    "a window frame whose bounds are not whole numbers"),
            some(Query.class, Query::forUpdate, "FOR UPDATE"),
            some(Dml.Clause.class, Dml.Clause::byName, "ALL BY NAME"),
            named(
                    QueryBody.SetOperation.class,
                    set -> set.operator().matches("UNION( ALL)?( BY NAME)?|EXCEPT|INTERSECT") ? null : set.operator()));

    private Unmodelled() {}

    /** Returns the tree, if the engine models all of it. */
    public static <T> T refuseIn(T tree) {
        Position[] last = {Position.START};
        Trees.walk(tree, node -> {
            last[0] = node instanceof Position position ? position : last[0];
            for (Function<Object, @Nullable String> construct : CONSTRUCTS) {
                String found = construct.apply(node);
                if (found != null) {
                    throw SqlSyntaxException.unsupported(
                            found,
                            Trees.find(node, Position.class).stream()
                                    .findFirst()
                                    .orElse(last[0]));
                }
            }
            return true;
        });
        return tree;
    }

    private static Function<Object, @Nullable String> any(Class<?> type, String construct) {
        return some(type, node -> true, construct);
    }

    private static <T> Function<Object, @Nullable String> some(Class<T> type, Predicate<T> test, String construct) {
        return named(type, node -> test.test(node) ? construct : null);
    }

    private static <T> Function<Object, @Nullable String> named(Class<T> type, Function<T, @Nullable String> name) {
        return node -> type.isInstance(node) ? name.apply(type.cast(node)) : null;
    }
}
