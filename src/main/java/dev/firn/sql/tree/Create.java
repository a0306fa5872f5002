package dev.firn.sql.tree;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.List;

/**
 * CREATE, of any kind of object.
 *
 * @param modifiers words with no value: TRANSIENT, TEMPORARY, SECURE, COPY GRANTS, WITH MANAGED ACCESS and the like
 */
public record Create(
        ObjectKind kind,
        Name name,
        Mode mode,
        List<String> modifiers,
        Options options,
        Definition definition,
        List<Attachment> attachments)
        implements Statement {
    public Create(
            ObjectKind kind, Name name, Mode mode, List<String> modifiers, Options options, Definition definition) {
        this(kind, name, mode, modifiers, options, definition, List.of());
    }
    /** What happens if the object exists. */
    public enum Mode {
        PLAIN,
        IF_NOT_EXISTS,
        OR_REPLACE,
        OR_ALTER
    }
}
