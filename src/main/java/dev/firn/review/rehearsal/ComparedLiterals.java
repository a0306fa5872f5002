package dev.firn.review.rehearsal;

import dev.firn.review.model.Checkout;
import dev.firn.schema.Action;
import dev.firn.sql.DataType;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Expression.Operator;
import dev.firn.sql.tree.Trees;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The constants that a project's SQL compares columns with. Columns go by name alone, since a name mostly survives
 * from a raw table to the views over it.
 *
 * @param members by column, the keys that paths look up in it
 */
record ComparedLiterals(Map<String, SortedSet<String>> byColumn, Map<String, SortedSet<String>> members) {
    private static final int LONGEST = 200;
    private static final Set<Operator> COMPARISONS = EnumSet.of(
            Operator.EQUAL,
            Operator.NOT_EQUAL,
            Operator.LESS,
            Operator.LESS_OR_EQUAL,
            Operator.GREATER,
            Operator.GREATER_OR_EQUAL,
            Operator.IS_DISTINCT,
            Operator.BETWEEN,
            Operator.IN,
            Operator.LIKE,
            Operator.ILIKE);

    static ComparedLiterals in(Checkout... checkouts) {
        ComparedLiterals literals = new ComparedLiterals(new TreeMap<>(), new TreeMap<>());
        for (Checkout checkout : checkouts) {
            checkout.files().stream().flatMap(file -> file.actions().stream()).forEach(literals::read);
        }
        return literals;
    }

    private void read(Action action) {
        List<Object> trees = Arrays.asList(action.statement(), action.body().orElse(null));
        for (Expression.Operation operation : Trees.find(trees, Expression.Operation.class)) {
            if (COMPARISONS.contains(operation.operator())) {
                note(operation.operands(), operation.operator().name().endsWith("LIKE"));
            }
        }
        Trees.find(trees, Expression.Call.class).stream()
                .filter(call -> call.name().last().matches("DECODE|NULLIF|EQUAL_NULL|STARTSWITH|ENDSWITH|CONTAINS"))
                .forEach(call -> note(call.arguments(), false));
        for (Expression.Element path : Trees.find(trees, Expression.Element.class)) {
            if (path.value() instanceof Expression.Column column
                    && path.key() instanceof Expression.Literal key
                    && key.kind() == DataType.Kind.TEXT) {
                members.computeIfAbsent(column.name().last(), name -> new TreeSet<>())
                        .add(key.text());
            }
        }
    }

    private void note(List<Expression> operands, boolean isPattern) {
        List<String> columns = Trees.find(operands, Expression.Column.class).stream()
                .map(column -> column.name().last())
                .distinct()
                .toList();
        if (columns.size() != 1) {
            return;
        }
        // A value inside JSON is compared under the name of its member.
        String name = Trees.find(operands, Expression.Element.class).stream()
                .flatMap(path -> Trees.find(path.key(), Expression.Literal.class).stream())
                .map(key -> key.text().toUpperCase(Locale.ROOT))
                .findFirst()
                .orElse(columns.get(0).replaceFirst("_TEXT$", ""));
        for (Expression operand : operands) {
            boolean isNegative = operand instanceof Expression.Operation sign && sign.operator() == Operator.NEGATE;
            List<Expression.Literal> found = Trees.find(operand, Expression.Literal.class);
            if (found.size() == 1
                    && Trees.find(operand, Expression.Column.class).isEmpty()
                    && found.get(0).kind() != DataType.Kind.NULL
                    && found.get(0).text().length() <= LONGEST) {
                String text = isPattern
                        ? found.get(0).text().replace("%", "")
                        : found.get(0).text();
                byColumn.computeIfAbsent(name, unused -> new TreeSet<>()).add(isNegative ? "-" + text : text);
            }
        }
    }

    Set<String> of(String column) {
        return byColumn.getOrDefault(column, new TreeSet<>());
    }
}
