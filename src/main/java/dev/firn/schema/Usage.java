package dev.firn.schema;

import dev.firn.sql.Position;
import java.util.List;
import java.util.Set;

/**
 * What a statement or a definition uses.
 *
 * @param columns those that it reads or writes; one of a stream is also a use of the column in the stream's source
 * @param unknownColumns those that it names and that none of the relations in scope has
 * @param result the columns of its result, if it is a query
 * @param flows where the values come from that it writes, or that the object which it defines shows
 */
public record Usage(
        List<Reference> references,
        List<ColumnUse> columns,
        List<UnknownColumn> unknownColumns,
        Shape result,
        List<Flow> flows) {
    /** The column of a {@link ColumnUse} that stands for {@code *}. */
    public static final String ALL_COLUMNS = "*";

    static final Usage NONE = new Usage(List.of(), List.of(), List.of(), Shape.UNKNOWN, List.of());

    /** How an object is used. */
    public enum Access {
        READ,
        /** Read by a statement that writes, which is what moves a stream's position. */
        CONSUME,
        WRITE,
        /** Written by a statement that removes all of its rows. */
        EMPTY,
        CALL,
        /** Created by a task or a procedure for its own use. */
        CREATE,
        /** It must exist, and no rows pass: a grant, an ALTER, a file format, a task's parent. */
        NAME
    }

    /** One mention of an object. */
    public record Reference(Id id, Access access, Position position) {}

    /** One column of one relation. */
    public record ColumnUse(Id relation, String column) {}

    /**
     * One column's values are computed from these stored columns, or from none. What only joins or filters is no source.
     * A stream's column stands for that of its table.
     */
    public record Flow(ColumnUse target, Set<Input> sources) {}

    /**
     * A stored column that a value is computed from.
     *
     * @param isDirect false if it only decides which value is taken, as in a CASE's condition or a window's order
     */
    public record Input(ColumnUse column, boolean isDirect) {
        static Input of(Id relation, String column) {
            return new Input(new ColumnUse(relation, column), true);
        }
    }

    /** A column, and the relations that it could have been meant to come from. */
    public record UnknownColumn(String column, List<Id> candidates, Position position) {}

    public List<Id> ids(Access... ways) {
        return references.stream()
                .filter(reference -> List.of(ways).contains(reference.access()))
                .map(Reference::id)
                .distinct()
                .toList();
    }

    /** The relations and stages that its rows come from. */
    public List<Id> inputs() {
        return ids(Access.READ, Access.CONSUME);
    }

    /** The tables and stages that it writes. */
    public List<Id> outputs() {
        return ids(Access.WRITE, Access.EMPTY);
    }

    public boolean uses(Id relation, String column) {
        return columns.contains(new ColumnUse(relation, column)) || lacks(relation, column);
    }

    /** Whether it names a column that this relation could have provided, and does not have. */
    public boolean lacks(Id relation, String column) {
        return unknownColumns.stream()
                .anyMatch(unknown ->
                        unknown.column().equals(column) && unknown.candidates().contains(relation));
    }
}
