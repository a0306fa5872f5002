package dev.firn.schema.ddl;

import dev.firn.schema.ClauseSql;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Schema;
import dev.firn.schema.Shape;
import dev.firn.schema.ddl.DdlStep.Risk;
import dev.firn.schema.diff.SchemaChange.ColumnChange;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Columns;
import dev.firn.sql.tree.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The ALTERs for one column of a table.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/alter-table-column">ALTER COLUMN</a>
 */
final class ColumnSql {
    private final Schema schema;
    private final DatabaseObject table;
    private final String name;
    private final List<DdlStep> steps = new ArrayList<>();

    /** The schema and the table are as they are now. */
    private ColumnSql(Schema schema, DatabaseObject table, String name) {
        this.schema = schema;
        this.table = table;
        this.name = Names.column(name);
    }

    static List<DdlStep> of(Schema schema, DatabaseObject table, ColumnChange change) {
        ColumnSql column = new ColumnSql(schema, table, change.name());
        if (change.to().isEmpty()) {
            column.steps.add(column.alter("drop column " + column.name)
                    .noting(Risk.LOSES_DATA, "This deletes the column's values."));
        } else if (change.from().isEmpty()) {
            column.add(change.to().get());
        } else {
            column.change(change.from().get(), change.to().get());
        }
        return column.steps;
    }

    private void add(Definition.Column column) {
        if (!Columns.canBeAdded(column) || Columns.counts(column)) {
            refuse("Snowflake gives a column that is added to rows only a constant default");
        } else if (column.notNull() && column.defaultValue() == null) {
            steps.add(alter("add column " + ClauseSql.column(nullable(column, column.name()))));
            steps.add(alter("alter column " + name + " set not null")
                    .noting(Risk.NONE, "Give the rows that stand a value first, or this fails."));
        } else {
            steps.add(alter("add column " + ClauseSql.column(column)));
        }
    }

    private void change(Definition.Column from, Definition.Column to) {
        boolean isRetyped = !ClauseSql.type(from.type()).equals(ClauseSql.type(to.type()));
        Shape.Retyped retyped = new Shape.Retyped(to.name(), from.type(), to.type());
        // A default that came with an added column cannot be dropped.
        boolean keepsDefault = from.defaultValue() != null
                && to.defaultValue() == null
                && table.adder(to.name()).isPresent();
        if ((isRetyped && !retyped.isPossibleInPlace()) || !Columns.canTakeDefault(from, to) || keepsDefault) {
            obstacle(to)
                    .ifPresentOrElse(
                            why -> refuse(
                                    "Snowflake cannot make that change in place, and the column cannot be copied because "
                                            + why),
                            () -> copy(to, isRetyped && retyped.narrows()));
            return;
        }
        String column = "alter column " + name + " ";
        if (isRetyped) {
            steps.add(alter(column + "set data type " + ClauseSql.type(to.type())));
        }
        if (from.notNull() != to.notNull()) {
            steps.add(alter(column + (to.notNull() ? "set" : "drop") + " not null"));
        }
        if (to.defaultValue() == null && from.defaultValue() != null) {
            steps.add(alter(column + "drop default"));
        } else if (to.defaultValue() != null && !Columns.hasSameDefault(from, to)) {
            steps.add(alter(column + "set default " + to.defaultValue().text()));
        }
        if (!Objects.equals(from.comment(), to.comment())) {
            steps.add(alter(
                    column + (to.comment() == null ? "unset comment" : "comment " + ClauseSql.string(to.comment()))));
        }
    }

    private Optional<String> obstacle(Definition.Column to) {
        String column = to.name();
        List<DatabaseObject> streams = schema.streamsOver(table.id());
        List<DatabaseObject> readers = schema.all(ObjectKind.DYNAMIC_TABLE).stream()
                .filter(reader -> schema.reach(reader).stream()
                        .anyMatch(part -> schema.usage(part).inputs().contains(table.id())))
                .toList();
        String why = null;
        if (!streams.isEmpty()) {
            why = "the rows that wait in %s would lack its values".formatted(Names.list(streams));
        } else if (!readers.isEmpty()) {
            why = "%s would have to start again".formatted(Names.list(readers));
        } else if (table.attachments().stream()
                        .anyMatch(link -> column.equals(link.column())
                                || link.kind() == ObjectKind.ROW_ACCESS_POLICY
                                || link.arguments().contains(column))
                || table.attachments().stream()
                        .anyMatch(link -> schema.find(Id.of(link.kind(), link.target()))
                                .filter(tag -> !tag.attachments().isEmpty())
                                .isPresent())) {
            why = "a policy or a tag may hide values from the role that copies them";
        } else if (table.keys().stream().anyMatch(key -> key.columns().contains(column))
                || (!table.clustering().isEmpty()
                        && Columns.ofClusteringKey(table.clustering()).contains(column))) {
            why = "it is part of a key or a constraint";
        } else if (!Columns.canBeAdded(to) || Columns.counts(to)) {
            why = "a column that is added to rows takes only a constant default";
        }
        return Optional.ofNullable(why);
    }

    private void copy(Definition.Column to, boolean narrows) {
        String spare = to.name() + "_NEW";
        while (table.shape().column(spare).isPresent()) {
            spare += "_";
        }
        String copy = Names.column(spare);
        steps.add(alter("add column " + ClauseSql.column(nullable(to, spare)))
                .noting(
                        Risk.NONE,
                        "Snowflake cannot make this change to %s in place, so the next statements add, copy, drop and rename.\nThe column goes last. Let nothing write to the table meanwhile."
                                .formatted(name)));
        steps.add(DdlStep.of(
                table.key(),
                "update %s set %s = %s::%s"
                        .formatted(table, copy, name, ClauseSql.type(to.type().collated("")))));
        if (to.notNull()) {
            steps.add(alter("alter column " + copy + " set not null"));
        }
        steps.add(alter("drop column " + name)
                .noting(
                        narrows ? Risk.LOSES_DATA : Risk.NONE,
                        narrows
                                ? "The copy may have rounded values, and this deletes the originals."
                                : "Its values are in " + copy + "."));
        steps.add(alter("rename column " + copy + " to " + name));
    }

    private static Definition.Column nullable(Definition.Column column, String name) {
        return new Definition.Column(name, column.type(), false, column.defaultValue(), column.comment());
    }

    private void refuse(String why) {
        steps.add(
                DdlStep.impossible(table.key(), "No statement is written for %s.%s: %s.".formatted(table, name, why)));
    }

    private DdlStep alter(String action) {
        return DdlStep.of(table.key(), "alter " + table.key() + " " + action);
    }
}
