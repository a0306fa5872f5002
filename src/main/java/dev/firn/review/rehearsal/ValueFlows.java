package dev.firn.review.rehearsal;

import dev.firn.sql.tree.Dml;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Trees;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/** The names that a value goes by further on in a project's SQL: aliases, assigned columns and functions' parameters. */
final class ValueFlows {
    private final Map<String, Set<String>> next = new TreeMap<>();

    /** What a function's parameter is called here, since its own name means nothing to a caller. */
    static String parameter(String function, int index) {
        return function + "(" + index + ")";
    }

    /** {@code subject} names the one value that an expression is made from, if there is just one. */
    void read(Object trees, Function<Expression, Optional<String>> subject) {
        Trees.walk(trees, node -> {
            if (node instanceof QueryBody.Item item && item.alias() != null) {
                add(subject.apply(item.value()), item.alias());
            } else if (node instanceof Dml.Assignment assignment) {
                add(subject.apply(assignment.value()), assignment.column());
            } else if (node instanceof Dml.Clause clause) {
                pair(clause.values(), clause.columns(), subject);
            } else if (node instanceof Dml.Insert insert && insert.rows().body() instanceof QueryBody.Select select) {
                pair(select.items().stream().map(QueryBody.Item::value).toList(), insert.columns(), subject);
            } else if (node instanceof Expression.Call call) {
                for (int index = 0; index < call.arguments().size(); index++) {
                    add(
                            subject.apply(call.arguments().get(index)),
                            parameter(call.name().last(), index));
                }
            }
            return true;
        });
    }

    private void pair(List<Expression> values, List<String> columns, Function<Expression, Optional<String>> subject) {
        for (int index = 0; values.size() == columns.size() && index < values.size(); index++) {
            add(subject.apply(values.get(index)), columns.get(index));
        }
    }

    private void add(Optional<String> from, String to) {
        from.ifPresent(
                name -> next.computeIfAbsent(name, unseen -> new TreeSet<>()).add(to));
    }

    /** The name itself, and then the later ones, nearest first. */
    Set<String> from(String name) {
        Set<String> names = new LinkedHashSet<>();
        for (Deque<String> open = new ArrayDeque<>(List.of(name)); !open.isEmpty(); open.remove()) {
            if (names.add(open.element())) {
                open.addAll(next.getOrDefault(open.element(), Set.of()));
            }
        }
        return names;
    }
}
