package dev.firn.local.dynamic;

import dev.firn.local.session.Errors;
import dev.firn.local.session.Parsed;
import dev.firn.local.store.Entry;
import dev.firn.sql.effect.Incrementality;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.QueryBody;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Trees;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What keeps a query from refreshing incrementally. See https://docs.snowflake.com/en/user-guide/dynamic-tables/supported-queries */
final class Blockers {
    private Blockers() {}

    /** The first obstacle in a query and the views and functions that it uses. Fails on what no mode allows. */
    static Optional<String> find(List<Object> trees) {
        Trees.find(trees, Expression.Call.class).stream()
                .map(call -> call.name().sql())
                .filter(name -> name.matches("CURRENT_USER|ANY_VALUE|SYSTEM\\$.*"))
                .findFirst()
                .ifPresent(name -> {
                    throw Errors.refused("Dynamic tables do not support the function " + name + ".");
                });
        if (Stream.of(Relation.Sample.class, Relation.Moment.class, Relation.Staged.class)
                .anyMatch(type -> !Trees.find(trees, type).isEmpty())) {
            throw Errors.refused("Dynamic tables do not support SAMPLE, Time Travel or staged files.");
        }
        return Incrementality.blocker(trees);
    }

    /** Whether Snowflake can tell a FULL table's rows apart, which lets an incremental one read it. */
    static boolean hasDerivedKey(Entry table) {
        Definition.DynamicTable definition = table.get(Definition.DynamicTable.class);
        return definition.frozenWhere() != null
                || (Parsed.query(definition.body()).body() instanceof QueryBody.Select select
                        && (select.groupByAll() || !select.groupBy().isEmpty() || select.qualify() != null));
    }
}
