package dev.firn.local.table;

import dev.firn.local.api.EngineException;
import dev.firn.local.query.Translator;
import dev.firn.local.session.Cloning;
import dev.firn.local.session.Context;
import dev.firn.local.session.Parsed;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Position;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.Trees;
import java.util.List;
import java.util.Optional;

/** The defaults of columns. One that draws on a sequence names it in full, so it means the same in every session. */
final class Defaults {
    private Defaults() {}

    static Optional<Name> sequenceOf(Definition.Column column) {
        Fragment value = column.defaultValue();
        return value != null
                        && !column.isIdentity()
                        && Parsed.expression(value) instanceof Expression.Column reference
                        && reference.name().size() > 1
                        && reference.name().last().equals("NEXTVAL")
                ? Optional.of(reference.name().parent())
                : Optional.empty();
    }

    static Definition.Column settled(Context context, Definition.Column column) {
        Fragment value = column.defaultValue();
        if (value != null && !column.isIdentity() && !isSimple(context, Parsed.expression(value))) {
            throw EngineException.compilation(
                    2263, "22000", "Invalid column default expression [" + value.text() + "]");
        }
        return sequenceOf(column)
                .map(name -> drawing(
                        column, context.require(ObjectKind.SEQUENCE, name).name()))
                .orElse(column);
    }

    // https://docs.snowflake.com/en/sql-reference/sql/create-table#optional-parameters
    private static boolean isSimple(Context context, Expression value) {
        return Trees.find(value, Query.class).isEmpty()
                && Trees.find(value, Expression.Window.class).isEmpty()
                && Trees.find(value, Expression.Call.class).stream()
                        .noneMatch(call -> Translator.aggregates(call) || isOpaque(context, call.name()));
    }

    /** Whether the name can only mean a function of the user's that is secure, or not in SQL. */
    private static boolean isOpaque(Context context, Name function) {
        List<Entry> overloads = context.catalog()
                .all(ObjectKind.FUNCTION)
                .filter(entry -> entry.name().last().equals(function.last())
                        && entry.name().equals(context.qualify(ObjectKind.FUNCTION, function)))
                .toList();
        return !overloads.isEmpty()
                && overloads.stream()
                        .allMatch(entry -> entry.has("SECURE")
                                || !entry.get(Definition.Routine.class)
                                        .language()
                                        .equals("SQL"));
    }

    static Definition.Column inClone(Context context, Definition.Column column, Cloning cloning) {
        return sequenceOf(column)
                .flatMap(name -> context.stored(ObjectKind.SEQUENCE, name))
                .map(sequence -> drawing(column, cloning.nameOf(sequence)))
                .orElse(column);
    }

    private static Definition.Column drawing(Definition.Column column, Name sequence) {
        return column.withDefault(new Fragment(sequence.sql() + ".NEXTVAL", Position.START));
    }
}
