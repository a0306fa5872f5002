package dev.firn.local.table;

import dev.firn.local.api.EngineException;
import dev.firn.local.query.ColumnScope;
import dev.firn.local.query.Translator;
import dev.firn.local.query.Typed;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Parsed;
import dev.firn.local.store.Duck;
import dev.firn.local.store.Entry;
import dev.firn.local.store.StoredTable;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Position;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.Trees;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** CHECK constraints. See https://docs.snowflake.com/en/sql-reference/constraints-overview#check-constraints */
public final class Checks {
    private static final String UNSTEADY =
            "CURRENT_.*|LOCALTIME(STAMP)?|SYSDATE|SYSTIMESTAMP|GETDATE|GETVARIABLE|INVOKER_ROLE|IS_ROLE_IN_SESSION"
                    + "|LAST_QUERY_ID|RANDOM|UUID_STRING|SEQ[1248]|SYSTEM\\$.*";

    private Checks() {}

    /**
     * One constraint, over some rows.
     *
     * @param broken a DuckDB condition that is never NULL
     */
    public record Test(String broken, EngineException failure) {}

    /** The table's constraints, over rows whose columns have these values. */
    public static List<Test> of(Translator translator, Entry table, Function<Definition.Column, Typed> values) {
        StoredTable stored = table.get(StoredTable.class);
        return stored.keys().stream()
                .filter(Definition.Key::isCheck)
                .map(check -> new Test(
                        "(" + translator.condition(condition(check), scope(stored, check, values)) + ") is false",
                        new EngineException(
                                1185,
                                "23514",
                                "Operation on table %s failed because CHECK constraint%s, which requires that %s, was violated"
                                        .formatted(
                                                table.name(),
                                                check.name() == null ? "" : " " + check.name(),
                                                check.condition()))))
                .toList();
    }

    /** Fails if a row of this version breaks one. Rows from before a constraint are not its business. */
    static void enforce(Context context, Entry table, long version) {
        StoredTable stored = table.get(StoredTable.class);
        for (Test test : of(new Translator(context), table, Checks::stored)) {
            if (context.transaction()
                    .finds("select 1 from (from " + stored.table() + " where " + StoredTable.VERSION + " = " + version
                            + ") where " + test.broken())) {
                throw test.failure();
            }
        }
    }

    static void requireValid(Context context, StoredTable table, Definition.Key check) {
        Expression condition = condition(check);
        if (!Trees.find(condition, Query.class).isEmpty()
                || Trees.find(condition, Expression.Call.class).stream()
                        .anyMatch(call -> call.window() != null
                                || Translator.aggregates(call)
                                || call.name().last().matches(UNSTEADY)
                                || isUserDefined(context, call.name()))) {
            throw Errors.refused("A CHECK constraint cannot hold a subquery, an aggregate, a window, a function of"
                    + " your own, or one that depends on the session, the clock or chance: " + check.condition());
        }
        new Translator(context).checkingOnly().condition(condition, scope(table, check, Checks::stored));
    }

    /** Even a paused pipe keeps the constraints of its table as they are. */
    static void requireNoPipe(Context context, Entry table) {
        if (context.catalog()
                .all(ObjectKind.PIPE)
                .anyMatch(pipe -> context.features().type(ObjectKind.PIPE).loads(context, pipe, table))) {
            throw Errors.refused(
                    "Cannot add or drop a CHECK constraint on table " + table.name() + " because it has active pipes.");
        }
    }

    private static boolean isUserDefined(Context context, Name function) {
        return function.size() > 1
                || (context.existing(ObjectKind.SCHEMA) != null
                        && context.find(ObjectKind.FUNCTION, function).isPresent());
    }

    private static Typed stored(Definition.Column column) {
        return new Typed(Duck.identifier(column.name()), column.type());
    }

    private static ColumnScope scope(
            StoredTable table, Definition.Key check, Function<Definition.Column, Typed> values) {
        return ColumnScope.NONE.inner(table.columns().stream()
                .filter(column -> check.columns().contains(column.name()))
                .map(column -> new ColumnScope.Member(Name.of(), column.name(), values.apply(column), false))
                .toList());
    }

    private static Expression condition(Definition.Key check) {
        return Parsed.expression(new Fragment(Objects.requireNonNull(check.condition()), Position.START));
    }
}
