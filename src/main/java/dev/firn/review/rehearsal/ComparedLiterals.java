package dev.firn.review.rehearsal;

import dev.firn.review.model.Checkout;
import dev.firn.schema.Action;
import dev.firn.sql.DataType;
import dev.firn.sql.parse.Parser;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Expression.Operator;
import dev.firn.sql.tree.Trees;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The constants that a project's SQL compares columns with. Columns go by name alone, since a name mostly survives
 * from a raw table to the views over it.
 *
 * @param recent the columns that are compared with the clock
 */
record ComparedLiterals(
        Map<String, SortedSet<String>> byColumn,
        JsonShapes json,
        Set<String> recent,
        Conversions conversions,
        ValueFlows flows) {
    private static final int LONGEST = 200;
    private static final Pattern CLOCK = Pattern.compile("CURRENT_(DATE|TIMESTAMP)|SYSDATE|GETDATE|SYSTIMESTAMP");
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
        ComparedLiterals literals = none();
        for (Checkout checkout : checkouts) {
            checkout.files().stream().flatMap(file -> file.actions().stream()).forEach(literals::read);
            literals.conversions.read(checkout.objects());
        }
        return literals;
    }

    /** Whether what it defines or does depends on how old rows are. */
    static boolean comparesWithClock(Action action) {
        ComparedLiterals literals = none();
        literals.read(action);
        return !literals.recent.isEmpty();
    }

    private static ComparedLiterals none() {
        return new ComparedLiterals(
                new TreeMap<>(), new JsonShapes(), new TreeSet<>(), new Conversions(), new ValueFlows());
    }

    private void read(Action action) {
        List<Expression> constraints = Trees.find(action.statement(), Definition.Key.class).stream()
                .flatMap(key -> Stream.ofNullable(key.condition()))
                .map(condition -> Parser.expression(condition, action.position()))
                .toList();
        List<Object> trees = Arrays.asList(action.statement(), action.body().orElse(null), constraints);
        Map<String, String> parameters = parameters(action);
        for (Expression.Operation operation : Trees.find(trees, Expression.Operation.class)) {
            if (COMPARISONS.contains(operation.operator())) {
                note(
                        operation.operands(),
                        parameters,
                        operation.operator().name().endsWith("LIKE"));
            }
        }
        Trees.find(trees, Expression.Call.class).stream()
                .filter(call -> call.name().last().matches("DECODE|NULLIF|EQUAL_NULL|STARTSWITH|ENDSWITH|CONTAINS"))
                .forEach(call -> note(call.arguments(), parameters, false));
        conversions.read(trees);
        json.read(trees);
        flows.read(trees, value -> subject(value, parameters));
    }

    /** By its own name, what each parameter of the function that is being defined is called among the flows. */
    private static Map<String, String> parameters(Action action) {
        Map<String, String> names = new HashMap<>();
        if (action.statement() instanceof Create create && create.definition() instanceof Definition.Routine routine) {
            routine.parameters()
                    .forEach(parameter -> names.put(
                            parameter.name(), ValueFlows.parameter(create.name().last(), names.size())));
        }
        return names;
    }

    /** The one column that these are made from. A value inside JSON goes by the name of its member. */
    private static Optional<String> subject(Object operands, Map<String, String> parameters) {
        List<String> columns = Trees.find(operands, Expression.Column.class).stream()
                .map(column -> column.name().last())
                .distinct()
                .collect(Collectors.toCollection(ArrayList::new));
        // DATEADD's unit is read as a column.
        if (columns.size() > 1) {
            columns.removeIf(name -> daysIn(name) > 0);
        }
        if (columns.size() != 1) {
            return Optional.empty();
        }
        return Trees.find(operands, Expression.Element.class).stream()
                .flatMap(path -> Trees.find(path.key(), Expression.Literal.class).stream())
                .map(key -> key.text().toUpperCase(Locale.ROOT))
                .findFirst()
                .or(() -> Optional.of(parameters.getOrDefault(columns.get(0), columns.get(0))));
    }

    private void note(List<Expression> operands, Map<String, String> parameters, boolean isPattern) {
        subject(operands, parameters).ifPresent(name -> note(name.replaceFirst("_TEXT$", ""), operands, isPattern));
    }

    private void note(String name, List<Expression> operands, boolean isPattern) {
        if (Trees.find(operands, Expression.Call.class).stream()
                .anyMatch(call -> CLOCK.matcher(call.name().last()).matches())) {
            noteAge(name, operands);
            return;
        }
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

    /** Up to two days to either side of a window's start, since the rehearsal's clock runs on for a day. */
    private void noteAge(String column, List<Expression> operands) {
        recent.add(column);
        List<String> words = Stream.of(
                        Trees.find(operands, Expression.Literal.class).stream().map(Expression.Literal::text),
                        Trees.find(operands, Expression.Interval.class).stream().map(Expression.Interval::text),
                        Trees.find(operands, Expression.Column.class).stream()
                                .map(unit -> unit.name().last()))
                .flatMap(texts -> texts.flatMap(
                        text -> Stream.of(text.toUpperCase(Locale.ROOT).split("[ -]+"))))
                .toList();
        int unit = words.stream()
                .mapToInt(ComparedLiterals::daysIn)
                .filter(days -> days > 0)
                .findFirst()
                .orElse(1);
        words.stream()
                .filter(word -> word.matches("[0-9]{1,4}"))
                .flatMap(word -> Stream.of(-2, -1, 0, 1, 2).map(margin -> Integer.parseInt(word) * unit + margin))
                .filter(days -> days >= 2)
                .forEach(days -> byColumn.computeIfAbsent(column, unused -> new TreeSet<>())
                        .add(daysAgo(days)));
    }

    static String daysAgo(int days) {
        return LocalDate.now(ZoneOffset.UTC).minusDays(days).toString();
    }

    /** Zero for a word that is no unit. */
    private static int daysIn(String unit) {
        return Map.of("DAY", 1, "WEEK", 7, "MONTH", 30, "YEAR", 365).getOrDefault(unit.replaceFirst("S$", ""), 0);
    }

    Set<String> of(String column) {
        return byColumn.getOrDefault(column, new TreeSet<>());
    }

    /** With those that its values meet later, under other names. */
    Stream<String> traced(String column) {
        return flows.from(column).stream().flatMap(name -> of(name).stream());
    }
}
