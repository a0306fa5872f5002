package dev.firn.sql.parse;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Expression.Operator;
import dev.firn.sql.tree.Query;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.OracleNamedFunctionParameter;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Turns JSqlParser's expressions into ours. */
final class ExpressionReader {
    /** A chain of operators is a tree as deep as it is long, and every later step recurses over it. */
    private static final int MAX_DEPTH = 250;

    private final Skeleton skeleton;
    private final QueryReader queries;
    private int depth;

    ExpressionReader(Skeleton skeleton, QueryReader queries) {
        this.skeleton = skeleton;
        this.queries = queries;
    }

    @Nullable
    Expression optional(@Nullable Object node) {
        return node == null ? null : read(node);
    }

    List<Expression> all(@Nullable List<?> nodes) {
        return nodes == null ? List.of() : nodes.stream().map(this::read).toList();
    }

    Expression read(Object node) {
        if (++depth > MAX_DEPTH) {
            throw skeleton.unsupported("a chain of over " + MAX_DEPTH + " operators");
        }
        Expression expression = value(node);
        depth--;
        return expression;
    }

    private Expression value(Object node) {
        if (node instanceof Column column) {
            UnreadClauses.refuse(skeleton, column, "table columnName tableDelimiter");
            if (column.getTable() == null && skeleton.atom(column.getColumnName()) instanceof Expression atom) {
                return atom;
            }
            String dotted = column.getFullyQualifiedName();
            return new Expression.Column(queries.name(dotted), queries.position(dotted));
        } else if (node instanceof LongValue || node instanceof DoubleValue) {
            return new Expression.Literal(DataType.Kind.NUMBER, node.toString());
        } else if (node instanceof NullValue) {
            return Expression.Literal.NULL;
        } else if (node instanceof Select select) {
            return new Expression.Subquery(queries.query(select));
        } else if (node instanceof ExpressionList<?> list && list.size() == 1) {
            return read(list.get(0));
        } else if (node instanceof AllColumns star) {
            UnreadClauses.refuse(skeleton, star, "table exceptColumns exceptKeyword");
            Name qualifier = star instanceof AllTableColumns of
                    ? queries.name(of.getTable().getFullyQualifiedName())
                    : null;
            return new Expression.Star(qualifier, queries.identifiers(star.getExceptColumns()));
        } else if (node instanceof Function function) {
            return call(function);
        } else if (node instanceof AnalyticExpression analytic) {
            return analytic(analytic);
        } else if (node instanceof OracleNamedFunctionParameter named) {
            return new Expression.Named(queries.identifier(named.getName()), read(named.getExpression()));
        } else if (node instanceof CastExpression cast
                && skeleton.atom(cast.getColDataType().toString()) instanceof DataType type) {
            UnreadClauses.refuse(skeleton, cast, "keyword leftExpression colDataType");
            return new Expression.Cast(read(cast.getLeftExpression()), type, "TRY_CAST".equals(cast.keyword));
        } else if (node instanceof CaseExpression choice) {
            return choice(choice);
        }
        return operation(node);
    }

    private Expression operation(Object node) {
        if (node instanceof NotExpression not) {
            return of(Operator.NOT, not.getExpression());
        } else if (node instanceof SignedExpression signed) {
            return signed.getSign() == '-' ? of(Operator.NEGATE, signed.getExpression()) : read(signed.getExpression());
        } else if (node instanceof IsNullExpression test) {
            return negated(test.isNot(), of(Operator.IS_NULL, test.getLeftExpression()));
        } else if (node instanceof IsDistinctExpression test) {
            return negated(test.isNot(), of(Operator.IS_DISTINCT, test.getLeftExpression(), test.getRightExpression()));
        } else if (node instanceof Between test) {
            return negated(
                    test.isNot(),
                    of(
                            Operator.BETWEEN,
                            test.getLeftExpression(),
                            test.getBetweenExpressionStart(),
                            test.getBetweenExpressionEnd()));
        } else if (node instanceof ExistsExpression test && test.getRightExpression() instanceof Select select) {
            return negated(test.isNot(), new Expression.Exists(queries.query(select)));
        } else if (node instanceof InExpression test) {
            return negated(test.isNot(), membership(test));
        } else if (node instanceof LikeExpression test) {
            return negated(test.isNot(), match(test));
        } else if (node instanceof BinaryExpression binary) {
            return of(operator(binary.getStringExpression()), binary.getLeftExpression(), binary.getRightExpression());
        }
        throw skeleton.unsupported(
                "an expression of the kind " + node.getClass().getSimpleName());
    }

    private Operator operator(String symbol) {
        return switch (symbol) {
            case "OR" -> Operator.OR;
            case "AND" -> Operator.AND;
            case "=" -> Operator.EQUAL;
            case "<>", "!=" -> Operator.NOT_EQUAL;
            case "<" -> Operator.LESS;
            case "<=" -> Operator.LESS_OR_EQUAL;
            case ">" -> Operator.GREATER;
            case ">=" -> Operator.GREATER_OR_EQUAL;
            case "||" -> Operator.CONCATENATE;
            case "+" -> Operator.ADD;
            case "-" -> Operator.SUBTRACT;
            case "*" -> Operator.MULTIPLY;
            case "/" -> Operator.DIVIDE;
            case "%" -> Operator.MODULO;
            default -> throw skeleton.unsupported("the operator " + symbol);
        };
    }

    /** ANY and ALL before a list of patterns arrive as calls, and become OR and AND. */
    private Expression match(LikeExpression test) {
        String word = test.getLikeKeyWord().name();
        Operator operator = word.equals("RLIKE") ? Operator.REGEXP : Operator.valueOf(word);
        if (test.getRightExpression() instanceof Function list
                && queries.name(list.getName()).last().matches("ANY|ALL")) {
            Operator joined = queries.name(list.getName()).last().equals("ANY") ? Operator.OR : Operator.AND;
            if (list.getParameters() == null || list.getParameters().size() > MAX_DEPTH) {
                throw skeleton.unsupported("a list of no patterns, or of over " + MAX_DEPTH);
            }
            return list.getParameters().stream()
                    .map(pattern -> of(operator, test.getLeftExpression(), pattern, test.getEscape()))
                    .reduce((left, right) -> new Expression.Operation(joined, List.of(left, right)))
                    .orElseThrow(() -> skeleton.unexpectedAt(Integer.MAX_VALUE));
        }
        return of(operator, test.getLeftExpression(), test.getRightExpression(), test.getEscape());
    }

    private Expression membership(InExpression test) {
        Object left = test.getLeftExpression();
        if (test.getRightExpression() instanceof Select select) {
            return new Expression.InQuery(
                    all(left instanceof ExpressionList<?> row ? row : List.of(left)), queries.query(select));
        }
        if (!(test.getRightExpression() instanceof ExpressionList<?> values) || values.isEmpty()) {
            throw skeleton.unsupported("IN without a list or a query");
        }
        List<Expression> operands = new ArrayList<>(List.of(read(left)));
        operands.addAll(all(values));
        return new Expression.Operation(Operator.IN, operands);
    }

    private Expression choice(CaseExpression choice) {
        Expression subject = optional(choice.getSwitchExpression());
        List<Expression.When> branches = new ArrayList<>();
        for (WhenClause when : choice.getWhenClauses()) {
            Expression test = read(when.getWhenExpression());
            branches.add(new Expression.When(
                    subject == null ? test : new Expression.Operation(Operator.EQUAL, List.of(subject, test)),
                    read(when.getThenExpression())));
        }
        Expression otherwise = optional(choice.getElseExpression());
        return new Expression.Case(branches, otherwise == null ? Expression.Literal.NULL : otherwise);
    }

    Expression.Call call(Function function) {
        UnreadClauses.refuse(skeleton, function, "nameparts parameters distinct");
        String name = function.getName();
        return new Expression.Call(
                queries.name(name),
                all(function.getParameters()),
                function.isDistinct(),
                false,
                List.of(),
                null,
                queries.position(name));
    }

    private Expression analytic(AnalyticExpression call) {
        UnreadClauses.refuse(
                skeleton,
                call,
                "name expression offset defaultValue type distinct ignoreNullsOutside nullHandling windowDef");
        if (call.getType() != AnalyticType.OVER && call.getType() != AnalyticType.WITHIN_GROUP) {
            throw skeleton.unsupported("WITHIN GROUP together with OVER");
        }
        List<Expression> arguments = all(Stream.of(call.getExpression(), call.getOffset(), call.getDefaultValue())
                .filter(Objects::nonNull)
                .toList());
        List<Query.Order> order = queries.order(call.getOrderByElements());
        boolean ignoreNulls =
                call.isIgnoreNullsOutside() || call.getNullHandling() == Function.NullHandling.IGNORE_NULLS;
        Expression.Window window = null;
        if (call.getType() == AnalyticType.OVER) {
            String frame = call.getWindowElement() == null
                    ? null
                    : call.getWindowElement().toString().replaceAll("\\s+", " ").strip();
            if (frame != null && !frame.matches("[A-Z0-9 ]+")) {
                throw skeleton.unsupported("a window frame whose bounds are not whole numbers");
            }
            window = new Expression.Window(all(call.getPartitionExpressionList()), order, frame);
        }
        String name = call.getName().replace(' ', '.');
        return new Expression.Call(
                queries.name(name),
                arguments,
                call.isDistinct(),
                ignoreNulls,
                window == null ? order : List.of(),
                window,
                queries.position(name));
    }

    private Expression of(Operator operator, @Nullable Object... operands) {
        return new Expression.Operation(
                operator, all(Arrays.stream(operands).filter(Objects::nonNull).toList()));
    }

    private static Expression negated(boolean negate, Expression expression) {
        return negate ? new Expression.Operation(Operator.NOT, List.of(expression)) : expression;
    }
}
