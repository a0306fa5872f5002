package dev.firn.local.dynamic;

import dev.firn.local.query.Translator;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Parsed;
import dev.firn.local.store.Entry;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Trees;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What keeps a query from refreshing incrementally. See https://docs.snowflake.com/en/user-guide/dynamic-tables/supported-queries */
final class Blockers {
    private static final String CLOCK = "CURRENT_(TIMESTAMP|DATE|TIME)|LOCALTIME(STAMP)?|SYSDATE|SYSTIMESTAMP|GETDATE";
    private static final String UNREPEATABLE =
            "RANDOM|UUID_STRING|GETVARIABLE|CURRENT_(ROLE|ACCOUNT|DATABASE|SCHEMA|WAREHOUSE)";

    private Blockers() {}

    /** The first obstacle in a query and the views and functions that it uses. Fails on what no mode allows. */
    static Optional<String> find(List<Object> trees) {
        call(trees, "CURRENT_USER|ANY_VALUE|SYSTEM\\$.*").ifPresent(name -> {
            throw Errors.refused("Dynamic tables do not support the function " + name + ".");
        });
        if (Stream.of(Relation.Sample.class, Relation.Moment.class, Relation.Staged.class)
                .anyMatch(type -> !Trees.find(trees, type).isEmpty())) {
            throw Errors.refused("Dynamic tables do not support SAMPLE, Time Travel or staged files.");
        }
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
                                        join.kind().matches("LEFT|RIGHT|FULL") && !Translator.isEqualities(join.on()))
                                .findFirst()
                                .map(join -> "an outer join on something other than equality"),
                        Stream.of(Expression.Grouping.class, Relation.Pivot.class, Relation.Unpivot.class)
                                .filter(type -> !Trees.find(trees, type).isEmpty())
                                .findFirst()
                                .map(type -> "grouping sets, PIVOT or UNPIVOT"),
                        call(trees, UNREPEATABLE + "|MEDIAN|SEQ[1248]|GENERATOR"),
                        call(Trees.find(trees, QueryBody.Item.class), CLOCK).map(name -> name + " in the select list"))
                .flatMap(Optional::stream)
                .findFirst();
    }

    /** Whether the result can change although no source has. */
    static boolean isVolatile(List<Object> trees) {
        return call(trees, CLOCK + "|" + UNREPEATABLE).isPresent();
    }

    /** Whether Snowflake can tell a FULL table's rows apart, which lets an incremental one read it. */
    static boolean hasDerivedKey(Entry table) {
        Definition.DynamicTable definition = table.get(Definition.DynamicTable.class);
        return definition.frozenWhere() != null
                || (Parsed.query(definition.body()).body() instanceof QueryBody.Select select
                        && (select.groupByAll() || !select.groupBy().isEmpty() || select.qualify() != null));
    }

    private static Optional<String> call(Object trees, String names) {
        return Trees.find(trees, Expression.Call.class).stream()
                .map(call -> call.name().sql())
                .filter(name -> name.matches(names))
                .findFirst();
    }
}
