package dev.firn.sql.effect;

import dev.firn.sql.DataType;
import dev.firn.sql.Lexer;
import dev.firn.sql.Name;
import dev.firn.sql.Position;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Token;
import dev.firn.sql.Wording;
import dev.firn.sql.parse.Parser;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Fragment;
import dev.firn.sql.tree.Trees;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What ALTER TABLE and CREATE OR ALTER do to columns, and which of those changes Snowflake makes in place.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/alter-table-column">ALTER COLUMN</a>
 */
public final class Columns {
    private static final Pattern STRING = Pattern.compile("'[^']*'");
    private static final Pattern TYPED_LITERAL = Pattern.compile("\\w+\\s*'[^']*'");

    private Columns() {}

    /** The columns after an ALTER, if it were accepted. */
    public static List<Definition.Column> after(List<Definition.Column> before, Alter.Change change) {
        List<Definition.Column> columns = new ArrayList<>(before);
        if (change instanceof Alter.AddColumns add) {
            add.columns().stream()
                    .filter(column ->
                            before.stream().noneMatch(old -> old.name().equals(column.name())))
                    .forEach(columns::add);
        } else if (change instanceof Alter.DropColumns drop) {
            columns.removeIf(column -> drop.names().contains(column.name()));
        } else if (change instanceof Alter.RenameColumn rename) {
            columns.replaceAll(column -> column.name().equals(rename.from()) ? renamed(column, rename.to()) : column);
        } else if (change instanceof Alter.AlterColumns alter) {
            alter.changes()
                    .forEach(edit -> columns.replaceAll(
                            column -> column.name().equals(edit.name()) ? changed(column, edit) : column));
        }
        return columns;
    }

    public static Definition.Column renamed(Definition.Column column, String name) {
        return new Definition.Column(name, column.type(), column.notNull(), column.defaultValue(), column.comment());
    }

    /** The constraint once one of its table's columns has another name. */
    public static Definition.Key renamed(Definition.Key key, String from, String to) {
        List<String> columns = key.columns().stream()
                .map(name -> name.equals(from) ? to : name)
                .toList();
        String condition = key.condition();
        if (condition == null || columns.equals(key.columns())) {
            return key.on(columns);
        }
        List<Token> tokens = Lexer.tokens(condition);
        StringBuilder text = new StringBuilder(condition);
        Trees.columns(Parser.expression(condition, Position.START)).stream()
                .filter(mention -> mention.name().last().equals(from))
                .map(mention -> tokens.stream()
                        .filter(token ->
                                token.position().offset() >= mention.position().offset() && token.isName())
                        .skip(mention.name().size() - 1L)
                        .findFirst()
                        .orElseThrow())
                .distinct()
                .sorted(Comparator.comparing(Token::endOffset).reversed())
                .forEach(token -> text.replace(
                        token.position().offset(),
                        token.endOffset(),
                        Name.of(to).display()));
        return new Definition.Key(key.kind(), columns, false, key.name(), null, List.of(), text.toString());
    }

    /** Whether a CHECK reads the column and another, which keeps it from being dropped. */
    public static boolean isHeldBy(Definition.Key key, String column, List<Definition.Column> columns) {
        return key.isCheck()
                && key.columns().contains(column)
                && columns.stream()
                                .map(Definition.Column::name)
                                .filter(key.columns()::contains)
                                .count()
                        > 1;
    }

    public static Definition.Column changed(Definition.Column column, Alter.ColumnChange change) {
        return new Definition.Column(
                column.name(),
                Objects.requireNonNullElse(change.type(), column.type()),
                Objects.requireNonNullElse(change.notNull(), column.notNull()),
                change.dropDefault() ? null : change.newDefault() == null ? column.defaultValue() : change.newDefault(),
                change.comment() == null ? column.comment() : change.comment().isEmpty() ? null : change.comment());
    }

    /** A type changes in place only to a text that is no shorter and has the same collation, or to a number of the same scale. */
    public static boolean canRetype(DataType from, DataType to) {
        return (!from.is(DataType.Kind.BINARY) || from.equals(to))
                && from.kind() == to.kind()
                && from.scale() == to.scale()
                && from.collation().equals(to.collation())
                && (!from.is(DataType.Kind.TEXT) || to.precision() >= from.precision());
    }

    /** A default can be dropped, but not set or changed, except from one sequence to another. */
    public static boolean canTakeDefault(Definition.Column before, Definition.Column after) {
        return after.defaultValue() == null
                || (drawsOnSequence(before) && drawsOnSequence(after))
                || hasSameDefault(before, after);
    }

    public static boolean hasSameDefault(Definition.Column before, Definition.Column after) {
        return before.defaultValue() != null
                && after.defaultValue() != null
                && Wording.same(
                        before.defaultValue().text(), after.defaultValue().text());
    }

    /** The first column that CREATE OR ALTER would have to move, or to add anywhere but last. */
    public static Optional<String> misplaced(List<Definition.Column> before, List<Definition.Column> after) {
        List<String> names = after.stream().map(Definition.Column::name).toList();
        List<String> kept = before.stream()
                .map(Definition.Column::name)
                .filter(names::contains)
                .toList();
        return IntStream.range(0, kept.size())
                .filter(index -> !kept.get(index).equals(names.get(index)))
                .mapToObj(names::get)
                .findFirst();
    }

    /** Whether each row gets a number of its own, which is why it cannot be added to a table with rows. */
    public static boolean counts(Definition.Column column) {
        return column.isIdentity() || drawsOnSequence(column);
    }

    /** An added column's default must be a literal, with no cast, unless it {@linkplain #counts counts}. */
    public static boolean canBeAdded(Definition.Column column) {
        return counts(column)
                || isWritten(column, TYPED_LITERAL)
                || expression(column.defaultValue()).map(Columns::isConstant).orElse(true);
    }

    /** Whether the default is a string and the column is not, which ALTER does not convert as INSERT would. */
    public static boolean hasMistypedDefault(Definition.Column column) {
        return !column.type().is(DataType.Kind.TEXT) && isWritten(column, STRING);
    }

    /** The columns of a clustering key, which can be neither dropped nor renamed. */
    public static Set<String> ofClusteringKey(String key) {
        return Trees.find(
                        expression(new Fragment("key(" + key + ")", Position.START))
                                .orElse(null),
                        Expression.Column.class)
                .stream()
                .map(column -> column.name().last())
                .collect(Collectors.toSet());
    }

    private static boolean isWritten(Definition.Column column, Pattern form) {
        Fragment value = column.defaultValue();
        return value != null && form.matcher(value.text()).matches();
    }

    private static boolean drawsOnSequence(Definition.Column column) {
        return !column.isIdentity()
                && expression(column.defaultValue()).orElse(null) instanceof Expression.Column reference
                && reference.name().size() > 1
                && reference.name().last().equals("NEXTVAL");
    }

    private static boolean isConstant(Expression value) {
        return value instanceof Expression.Literal
                || (value instanceof Expression.Operation operation
                        && operation.operator() == Expression.Operator.NEGATE
                        && isConstant(operation.operands().get(0)));
    }

    private static Optional<Expression> expression(@Nullable Fragment text) {
        try {
            return Optional.ofNullable(text).map(given -> Parser.expression(given.text(), given.position()));
        } catch (SqlSyntaxException unread) {
            return Optional.empty();
        }
    }
}
