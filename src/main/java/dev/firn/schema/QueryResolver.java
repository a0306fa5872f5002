package dev.firn.schema;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Position;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Staging;
import dev.firn.sql.tree.Trees;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks up the relations and columns of queries and expressions, and collects what they use. */
final class QueryResolver {
    /** Their arguments include a bare word such as DAY, which is no column. */
    private static final Set<String> TAKES_DATE_PART = Set.of("""
            DATEADD DATEDIFF DATE_PART DATE_TRUNC EXTRACT LAST_DAY TIMEADD TIMEDIFF TIMESTAMPADD TIMESTAMPDIFF\
            """.split(" ", -1));

    private static final List<String> FLATTENED = List.of("SEQ", "KEY", "PATH", "INDEX", "VALUE", "THIS");

    private static final List<Definition.Column> OF_CHANGES = List.of(
            Definition.Column.of("METADATA$ACTION", DataType.NULL),
            Definition.Column.of("METADATA$ISUPDATE", DataType.NULL),
            Definition.Column.of("METADATA$ROW_ID", DataType.NULL));

    private final Schema schema;
    private final Namespace namespace;
    private final List<Usage.Reference> references = new ArrayList<>();
    private final Set<Usage.ColumnUse> columns = new LinkedHashSet<>();
    private final List<Usage.UnknownColumn> unknown = new ArrayList<>();
    private final Set<Id> created = new HashSet<>();
    private Scope.@Nullable Source self;
    private Usage.Access reading = Usage.Access.READ;

    QueryResolver(Schema schema, Namespace namespace) {
        this.schema = schema;
        this.namespace = namespace;
    }

    Usage usage(Shape result) {
        return new Usage(List.copyOf(references), List.copyOf(columns), List.copyOf(unknown), result);
    }

    /** Says whether the relations that follow are only read, or are read in order to write. */
    void readAs(Usage.Access access) {
        reading = access;
    }

    /** Gives SELF its meaning, in the body of a custom incremental table. */
    void selfIs(Shape shape) {
        self = new Scope.Source("SELF", shape, List.of());
    }

    void refer(ObjectKind kind, Name written, Usage.Access access, Position position) {
        references.add(new Usage.Reference(namespace.id(kind, written), access, position));
        if (access == Usage.Access.CREATE) {
            created.add(namespace.id(kind, written));
        }
    }

    /** The query's result, as a source with no name. */
    Scope.Source query(QueryBody body, Scope outer) {
        if (body instanceof Query query) {
            Scope scope = new Scope(outer);
            for (Query.Cte cte : query.with()) {
                // Within itself the name is the CTE only if it is recursive, so its columns are left open.
                if (cte.recursive() || !schema.has(namespace.id(ObjectKind.TABLE, Name.of(cte.name())))) {
                    scope.addCte(new Scope.Source(cte.name(), Shape.UNKNOWN, List.of()));
                }
                scope.addCte(named(query(cte.query(), scope), cte.name(), cte.columns()));
            }
            return query.body() instanceof QueryBody.Select select
                    ? select(select, query.order(), scope)
                    : query(query.body(), scope);
        } else if (body instanceof QueryBody.SetOperation operation) {
            Scope.Source left = query(operation.left(), outer);
            query(operation.right(), outer);
            return operation.operator().endsWith("BY NAME") ? left.open() : left;
        } else if (body instanceof QueryBody.Values values) {
            expressions(values.rows(), outer);
            return Scope.Source.UNKNOWN;
        }
        return select((QueryBody.Select) body, List.of(), outer);
    }

    private static Scope.Source named(Scope.Source result, @Nullable String alias, List<String> names) {
        return new Scope.Source("", result.shape().renamedTo(names), names.isEmpty() ? result.origins() : List.of())
                .as(alias);
    }

    private Scope.Source select(QueryBody.Select select, List<Query.Order> order, Scope outer) {
        Scope scope = new Scope(outer);
        List<Object> conditions = from(select.from(), scope);
        List<Definition.Column> result = new ArrayList<>();
        List<Id> origins = new ArrayList<>();
        boolean complete = true;
        for (QueryBody.Item item : select.items()) {
            if (item.value() instanceof Expression.Star star) {
                List<Scope.Source> sources = scope.starred(star.qualifier());
                complete &= !sources.isEmpty() && star.like() == null;
                expressions(star, scope);
                for (Scope.Source source : sources) {
                    source.shape().columns().stream()
                            .filter(column ->
                                    star.like() == null && !star.excluded().contains(column.name()))
                            .forEach(column -> result.add(through(star, column)));
                    source.origins().forEach(id -> columns.add(new Usage.ColumnUse(id, Usage.ALL_COLUMNS)));
                    origins.addAll(source.origins());
                    complete &= source.shape().complete();
                }
            } else {
                DataType type = expression(item.value(), scope);
                result.add(Definition.Column.of(Statements.label(item), type));
                scope.addAlias(Statements.label(item), type);
            }
        }
        expressions(
                Arrays.asList(conditions, select.where(), select.groupBy(), select.having(), select.qualify(), order),
                scope);
        return new Scope.Source("", new Shape(result, complete), origins);
    }

    /** A column as it comes out of the REPLACE and RENAME of a star. */
    private static Definition.Column through(Expression.Star star, Definition.Column column) {
        String name = star.renamed().stream()
                .filter(item -> Statements.columnNames(item).contains(column.name()))
                .map(Statements::label)
                .findFirst()
                .orElse(column.name());
        boolean replaced =
                star.replaced().stream().anyMatch(item -> column.name().equals(item.alias()));
        return Definition.Column.of(name, replaced ? DataType.NULL : column.type());
    }

    /** Adds a FROM clause to the scope, and returns its join conditions for when the scope is complete. */
    List<Object> from(@Nullable Relation relation, Scope scope) {
        List<Object> conditions = new ArrayList<>();
        if (relation instanceof Relation.Join join) {
            conditions.addAll(from(join.left(), scope));
            conditions.addAll(from(join.right(), scope));
            conditions.add(Arrays.asList(join.on(), join.matchCondition()));
            join.using().forEach(name -> scope.starred(null).forEach(source -> use(source, name)));
        } else if (relation instanceof Relation.Table table) {
            scope.add(table(table, reading, scope));
        } else if (relation instanceof Relation.Derived derived) {
            scope.add(named(query(derived.query(), scope), derived.alias(), derived.columns()));
        } else if (relation instanceof Relation.TableFunction function) {
            expression(function.call(), scope);
            boolean flattens = function.call() instanceof Expression.Call call
                    && call.name().equals(Name.of("FLATTEN"));
            scope.add(named(Scope.Source.UNKNOWN, function.alias(), flattens ? FLATTENED : List.of()));
        } else if (relation instanceof Relation.Staged staged) {
            if (staged.location().owner() == Staging.Owner.NONE) {
                refer(ObjectKind.STAGE, staged.location().stage(), Usage.Access.READ, staged.position());
            }
            scope.add(Scope.Source.UNKNOWN);
        } else if (relation instanceof Relation.Lateral lateral) {
            conditions.addAll(from(lateral.source(), scope));
        } else if (relation instanceof Relation.Hierarchy tree) {
            conditions.addAll(Arrays.asList(from(tree.source(), scope), tree.start(), tree.links()));
            scope.addAlias("LEVEL", DataType.INTEGER);
        } else if (relation instanceof Relation.Aliased aliased) {
            List<Scope.Source> inner = within(aliased.source(), scope).starred(null);
            scope.add(
                    named(inner.size() == 1 ? inner.get(0) : Scope.Source.UNKNOWN, aliased.alias(), aliased.columns()));
        } else if (relation instanceof Relation.Sectioned view && view.clause().equals("SEMANTIC_VIEW")) {
            scope.add(Scope.Source.UNKNOWN);
        } else if (relation instanceof Relation.Reshaped clause) {
            Scope inner = within(clause.source(), scope);
            // The symbols and measures of MATCH_RECOGNIZE are names of its own.
            Trees.find(clause instanceof Relation.Sectioned parts ? parts.sections() : null, QueryBody.Item.class)
                    .stream()
                    .filter(item -> item.alias() != null)
                    .forEach(item -> inner.addAlias(Statements.label(item), DataType.NULL));
            expressions(Trees.children(clause).subList(1, Trees.children(clause).size()), inner);
            inner.starred(null)
                    .forEach(source -> scope.add(clause instanceof Relation.Sample ? source : source.open()));
        }
        return conditions;
    }

    /** A scope that holds just this relation. */
    private Scope within(Relation relation, Scope outer) {
        Scope inner = new Scope(outer);
        expressions(from(relation, inner), inner);
        return inner;
    }

    Scope.Source table(Relation.Table table, Usage.Access access, Scope scope) {
        if (table.computed() != null) {
            return Scope.Source.UNKNOWN.as(table.alias());
        }
        Id id = namespace.id(ObjectKind.TABLE, table.name());
        return scope.cte(table.name())
                .or(() -> Optional.ofNullable(self).filter(own -> table.name().equals(Name.of(own.alias()))))
                .orElseGet(() -> {
                    refer(ObjectKind.TABLE, table.name(), access, table.position());
                    Id holder = schema.streamSource(id).orElse(id);
                    Shape shape = schema.find(holder).map(DatabaseObject::shape).orElse(Shape.UNKNOWN);
                    if (!holder.equals(id) || table.changes() != null) {
                        shape = new Shape(
                                Stream.concat(shape.columns().stream(), OF_CHANGES.stream())
                                        .toList(),
                                shape.complete());
                    }
                    return new Scope.Source(
                            table.name().last(),
                            created.contains(id) ? Shape.UNKNOWN : shape,
                            Stream.of(holder, id).distinct().toList());
                })
                .as(table.alias());
    }

    /** Resolves an expression, and gives its type if it is a cast or a plain column. */
    DataType expression(Expression expression, Scope scope) {
        if (expression instanceof Expression.Column column) {
            return column(column.name(), column.position(), scope);
        }
        expressions(expression, scope);
        return expression instanceof Expression.Cast cast ? cast.type() : DataType.NULL;
    }

    /** Resolves every expression below a node, or in a list of nodes. */
    void expressions(@Nullable Object root, Scope scope) {
        Trees.walk(root, node -> {
            if (node instanceof Expression.Column column) {
                column(column.name(), column.position(), scope);
            } else if (node instanceof Query subquery) {
                query(subquery, scope);
                return false;
            } else if (node instanceof Expression.Call call) {
                return call(call, scope);
            } else if (node instanceof Expression.Method method) {
                expressions(method.call().arguments(), scope);
                return false;
            } else if (node instanceof Expression.Lambda lambda) {
                Scope inner = new Scope(scope);
                lambda.parameters().forEach(parameter -> inner.addAlias(parameter.name(), parameter.type()));
                expressions(lambda.body(), inner);
                return false;
            } else if (node instanceof Expression.RelationArgument argument) {
                within(argument.relation(), scope);
                return false;
            }
            return true;
        });
    }

    private boolean call(Expression.Call call, Scope scope) {
        Name name = call.name();
        Statements.testedStream(call)
                .ifPresent(stream -> refer(ObjectKind.STREAM, stream, Usage.Access.NAME, call.position()));
        if (name.size() > 1 || schema.has(namespace.id(ObjectKind.FUNCTION, name))) {
            refer(ObjectKind.FUNCTION, name, Usage.Access.CALL, call.position());
        } else if (TAKES_DATE_PART.contains(name.last()) && call.arguments().size() > 1) {
            List<Expression> values = new ArrayList<>(call.arguments());
            values.remove(name.last().equals("LAST_DAY") ? 1 : 0);
            expressions(values, scope);
            return false;
        }
        return true;
    }

    DataType column(Name name, Position position, Scope scope) {
        String column = name.last();
        List<Scope.Source> candidates = scope.candidates(name);
        for (Scope.Source source : candidates) {
            Optional<Definition.Column> found = source.shape().column(column);
            if (found.isPresent()) {
                use(source, column);
                return found.get().type();
            }
        }
        Optional<DataType> alias = name.size() == 1 ? scope.alias(column) : Optional.empty();
        boolean isPseudoColumn = column.startsWith("METADATA$") || column.startsWith("$");
        if (alias.isEmpty()
                && !isPseudoColumn
                && !candidates.isEmpty()
                && candidates.stream().allMatch(source -> source.shape().complete())) {
            List<Id> relations = candidates.stream()
                    .flatMap(source -> source.origins().stream())
                    .distinct()
                    .toList();
            unknown.add(new Usage.UnknownColumn(column, relations, position));
        }
        return alias.orElse(DataType.NULL);
    }

    private void use(Scope.Source source, String column) {
        source.origins().forEach(id -> columns.add(new Usage.ColumnUse(id, column)));
    }
}
