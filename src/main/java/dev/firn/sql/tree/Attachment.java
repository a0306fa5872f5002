package dev.firn.sql.tree;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A tag, a masking policy or a row access policy, on an object or on one of its columns.
 *
 * @param name null where a statement takes off whichever policy is there
 * @param value a tag's value
 * @param arguments the columns that a policy is given, after USING or ON
 */
public record Attachment(
        ObjectKind kind, @Nullable Name name, @Nullable String column, String value, List<String> arguments) {}
