package dev.firn.schema;

import dev.firn.sql.DataType;
import dev.firn.sql.effect.Columns;
import dev.firn.sql.tree.Definition;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The columns of a relation or a query, in order. A type that cannot be told is {@link DataType#NULL}.
 *
 * @param complete false if there may be columns beyond these
 */
public record Shape(List<Definition.Column> columns, boolean complete) {
    static final Shape UNKNOWN = new Shape(List.of(), false);

    public List<String> names() {
        return columns.stream().map(Definition.Column::name).toList();
    }

    public Optional<Definition.Column> column(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    /** The columns that this shape has and the other is known to lack. */
    public List<String> missingFrom(Shape other) {
        return names().stream()
                .filter(name -> other.complete && other.column(name).isEmpty())
                .toList();
    }

    /** The columns that both shapes have, with types that are known and differ. */
    public List<Retyped> retypedIn(Shape later) {
        return columns.stream()
                .flatMap(
                        column -> later
                                .column(column.name())
                                .map(now -> new Retyped(column.name(), column.type(), now.type()))
                                .stream())
                .filter(change ->
                        !change.from().is(DataType.Kind.NULL) && !change.to().is(DataType.Kind.NULL))
                .filter(change -> !change.from().equals(change.to()))
                .toList();
    }

    /** The same columns under the names, and any types, of a column list. Of its own, a column keeps only name and type. */
    Shape declaredAs(List<Definition.Column> declared) {
        if (declared.isEmpty()) {
            return new Shape(
                    columns.stream()
                            .map(column -> Definition.Column.of(column.name(), column.type()))
                            .toList(),
                    complete);
        }
        return new Shape(
                IntStream.range(0, declared.size())
                        .mapToObj(index ->
                                declared.get(index).type().is(DataType.Kind.NULL) && complete && index < columns.size()
                                        ? new Definition.Column(
                                                declared.get(index).name(),
                                                columns.get(index).type(),
                                                false,
                                                null,
                                                declared.get(index).comment())
                                        : declared.get(index))
                        .toList(),
                true);
    }

    Shape renamedTo(List<String> names) {
        return declaredAs(names.stream()
                .map(name -> Definition.Column.of(name, DataType.NULL))
                .toList());
    }

    /**
     * A column whose type changes.
     *
     * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/alter-table-column">ALTER COLUMN</a>
     */
    public record Retyped(String column, DataType from, DataType to) {
        /** Whether some value of the old type does not fit the new one. */
        public boolean narrows() {
            return from.kind() != to.kind()
                    || to.precision() - to.scale() < from.precision() - from.scale()
                    || decimals(to) < decimals(from);
        }

        public boolean isPossibleInPlace() {
            return Columns.canRetype(from, to);
        }

        private static int decimals(DataType type) {
            return type.is(DataType.Kind.NUMBER) || type.scale() > 0 ? type.scale() : Integer.MAX_VALUE;
        }
    }
}
