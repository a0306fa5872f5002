package dev.firn.sql.tree;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A tag, a masking policy or a row access policy, on an object or on one of its columns.
 *
 * @param name null where a statement takes off whichever policy is there
 * @param value a tag's value
 * @param arguments the columns that a policy is given, after USING or ON
 */
public record Attachment(
        ObjectKind kind, @Nullable Name name, @Nullable String column, String value, List<String> arguments) {
    /** The name of a tag or a policy that is put on. */
    public Name target() {
        return Objects.requireNonNull(name);
    }

    public Attachment to(Name other) {
        return new Attachment(kind, other, column, value, arguments);
    }

    /** Whether an object can have only one of the two: the same tag, or a policy of the same kind, in the same place. */
    public boolean competesWith(Attachment other) {
        return kind == other.kind
                && Objects.equals(column, other.column)
                && (kind != ObjectKind.TAG || Objects.equals(name, other.name));
    }
}
