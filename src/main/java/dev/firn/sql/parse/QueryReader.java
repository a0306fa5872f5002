package dev.firn.sql.parse;

import dev.firn.sql.Name;
import dev.firn.sql.Position;
import dev.firn.sql.Token;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.TableFunction;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Turns JSqlParser's queries into ours. */
final class QueryReader {
    private static final String OF_ANY_QUERY = "withItemsList orderByElements limit offset alias ";

    private final Skeleton skeleton;
    private final ExpressionReader expressions;

    QueryReader(Skeleton skeleton) {
        this.skeleton = skeleton;
        this.expressions = new ExpressionReader(skeleton, this);
    }

    ExpressionReader expressions() {
        return expressions;
    }

    Query query(Select select) {
        Expression limit = null;
        if (select.getLimit() != null) {
            UnreadClauses.refuse(skeleton, select.getLimit(), "rowCount");
            limit = expressions.read(select.getLimit().getRowCount());
        } else if (select instanceof PlainSelect plain && plain.getTop() != null) {
            limit = expressions.read(plain.getTop().getExpression());
        }
        Expression offset = select.getOffset() == null
                ? null
                : expressions.read(select.getOffset().getOffset());
        List<Query.Cte> with = with(select.getWithItemsList());
        List<Query.Order> order = order(select.getOrderByElements());
        QueryBody body = body(select);
        boolean bare = with.isEmpty() && order.isEmpty() && limit == null && offset == null;
        return bare && body instanceof Query inner ? inner : new Query(with, body, order, limit, offset);
    }

    private List<Query.Cte> with(@Nullable List<WithItem<?>> items) {
        List<Query.Cte> steps = new ArrayList<>();
        for (WithItem<?> item : items == null ? List.<WithItem<?>>of() : items) {
            UnreadClauses.refuse(skeleton, item, "statement alias withItemList");
            if (!(item.getParenthesedStatement() instanceof Select select)) {
                throw skeleton.unexpectedAt(1);
            }
            steps.add(
                    new Query.Cte(identifier(item.getAliasName()), identifiers(item.getWithItemList()), query(select)));
        }
        return steps;
    }

    List<Query.Order> order(@Nullable List<OrderByElement> keys) {
        return Stream.ofNullable(keys)
                .flatMap(List::stream)
                .map(key -> new Query.Order(
                        expressions.read(key.getExpression()),
                        !key.isAsc(),
                        key.getNullOrdering() == null
                                ? null
                                : key.getNullOrdering() == OrderByElement.NullOrdering.NULLS_FIRST))
                .toList();
    }

    private QueryBody body(Select select) {
        if (select instanceof PlainSelect plain) {
            return select(plain);
        } else if (select instanceof SetOperationList list) {
            UnreadClauses.refuse(skeleton, list, OF_ANY_QUERY + "selects operations");
            return setOperation(list, 0, list.getSelects().size());
        } else if (select instanceof Values values) {
            return new QueryBody.Values(rows(values.getExpressions()));
        } else if (select instanceof ParenthesedSelect inner) {
            UnreadClauses.refuse(skeleton, inner, OF_ANY_QUERY + "select");
            return query(inner.getSelect());
        }
        throw skeleton.unsupported("a query of the kind " + select.getClass().getSimpleName());
    }

    private List<List<Expression>> rows(ExpressionList<?> list) {
        if (list instanceof ParenthesedExpressionList<?>) {
            return List.of(expressions.all(list));
        }
        return list.stream()
                .map(row -> expressions.all(row instanceof ExpressionList<?> cells ? cells : List.of(row)))
                .toList();
    }

    /** Splits at the operator that binds last: INTERSECT binds before the others, which bind from the left. */
    private QueryBody setOperation(SetOperationList list, int from, int to) {
        if (to - from == 1) {
            return query(list.getSelects().get(from));
        }
        if (to - from > 500) {
            throw skeleton.unsupported("a set operation on over 500 queries");
        }
        int split = to - 1;
        for (int index = to - 1; index > from; index--) {
            if (!list.getOperations().get(index - 1).toString().startsWith("INTERSECT")) {
                split = index;
                break;
            }
        }
        String operator = list.getOperations().get(split - 1).toString().strip().replace(" DISTINCT", "");
        if (!operator.matches("UNION|UNION ALL|EXCEPT|INTERSECT")) {
            throw skeleton.unsupported(operator);
        }
        return new QueryBody.SetOperation(operator, setOperation(list, from, split), setOperation(list, split, to));
    }

    private QueryBody select(PlainSelect select) {
        UnreadClauses.refuse(
                skeleton,
                select,
                OF_ANY_QUERY + "distinct top selectItems fromItem joins where groupBy having qualify");
        if (select.getDistinct() != null) {
            UnreadClauses.refuse(skeleton, select.getDistinct(), "");
        }
        List<?> keys =
                select.getGroupBy() == null ? List.of() : select.getGroupBy().getGroupByExpressionList();
        boolean all = keys.size() == 1
                && keys.get(0) instanceof Column key
                && skeleton.atom(key.getColumnName()).equals(Skeleton.ALL);
        return new QueryBody.Select(
                select.getDistinct() != null,
                select.getSelectItems().stream().map(this::item).toList(),
                select.getFromItem() == null ? null : joined(select.getFromItem(), select.getJoins()),
                expressions.optional(select.getWhere()),
                all ? List.of() : expressions.all(keys),
                all,
                expressions.optional(select.getHaving()),
                expressions.optional(select.getQualify()));
    }

    private QueryBody.Item item(SelectItem<?> item) {
        String text = skeleton.source(
                item.getASTNode().jjtGetFirstToken().beginColumn,
                item.getASTNode().jjtGetLastToken().beginColumn);
        return new QueryBody.Item(
                expressions.read(item.getExpression()), alias(item.getAlias()), text.toUpperCase(Locale.ROOT));
    }

    Relation joined(FromItem first, @Nullable List<Join> joins) {
        Relation result = relation(first);
        if (joins != null && joins.size() > 200) {
            throw skeleton.unsupported("over 200 joins");
        }
        for (Join join : joins == null ? List.<Join>of() : joins) {
            UnreadClauses.refuse(
                    skeleton, join, "onExpressions usingColumns outer right left full inner simple cross fromItem");
            List<Expression> on = expressions.all(List.copyOf(join.getOnExpressions()));
            List<String> using = identifiers(join.getUsingColumns());
            if (on.size() > 1) {
                throw skeleton.unsupported("nested joins without brackets");
            }
            String kind = join.isLeft()
                    ? "LEFT"
                    : join.isRight()
                            ? "RIGHT"
                            : join.isFull() ? "FULL" : on.isEmpty() && using.isEmpty() ? "CROSS" : "INNER";
            result = new Relation.Join(
                    kind, result, relation(join.getFromItem()), on.isEmpty() ? null : on.get(0), using);
        }
        return result;
    }

    Relation relation(FromItem item) {
        if (item instanceof Table table) {
            return table(table);
        } else if (item instanceof TableFunction function) {
            return new Relation.TableFunction(expressions.call(function.getFunction()), alias(function.getAlias()));
        } else if (item instanceof Select select) {
            return derived(query(select), item.getAlias());
        } else if (item instanceof ParenthesedFromItem inner) {
            Relation relation = joined(inner.getFromItem(), inner.getJoins());
            if (inner.getAlias() == null) {
                return relation;
            }
            if (relation instanceof Relation.Derived derived) {
                return derived(derived.query(), inner.getAlias());
            }
        }
        throw skeleton.unsupported("a FROM item of the kind " + item.getClass().getSimpleName());
    }

    private Relation derived(Query query, @Nullable Alias alias) {
        List<String> columns = Stream.ofNullable(alias == null ? null : alias.getAliasColumns())
                .flatMap(List::stream)
                .map(column -> identifier(column.name))
                .toList();
        return new Relation.Derived(query, alias(alias), columns);
    }

    Relation.Table table(Table table) {
        UnreadClauses.refuse(skeleton, table, "partItems partDelimiters alias");
        if (table.getAlias() != null) {
            UnreadClauses.refuse(skeleton, table.getAlias(), "name useAs");
        }
        String dotted = table.getFullyQualifiedName();
        return new Relation.Table(
                name(dotted), alias(table.getAlias()), skeleton.changesAfter(token(table.getName())), position(dotted));
    }

    private @Nullable String alias(@Nullable Alias alias) {
        return alias == null ? null : identifier(alias.getName());
    }

    Name name(String dotted) {
        return new Name(
                Arrays.stream(dotted.split("\\.", -1)).map(this::identifier).toList());
    }

    Position position(String dotted) {
        return token(dotted.split("\\.", -1)[0]).position();
    }

    /** The last part of each name in a list of columns. */
    List<String> identifiers(@Nullable List<?> columns) {
        return Stream.ofNullable(columns)
                .flatMap(List::stream)
                .map(column -> name(column.toString()).last())
                .toList();
    }

    String identifier(String standIn) {
        return token(standIn).value();
    }

    private Token token(String standIn) {
        if (skeleton.atom(standIn) instanceof Token token) {
            return token;
        }
        throw skeleton.unexpectedAt((skeleton.text() + " ").indexOf(standIn + " ") + 1);
    }
}
