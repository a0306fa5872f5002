package dev.firn.schema;

import dev.firn.project.Environment;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Where a statement runs, which decides what its names mean. Objects of the project's own database are known as
 * {@code schema.object}; those of another database keep all three parts.
 *
 * @param database empty if the environment does not say
 */
public record Namespace(String database, Name schema) {
    /** Where each migration starts. */
    public static Namespace of(Environment environment, List<SourceFile> files) {
        String database = environment.database().toUpperCase(Locale.ROOT);
        return new Namespace(
                database.isEmpty() ? ProjectDatabase.of(files, environment.historySchema()) : database,
                environment.historySchema());
    }

    public Id id(ObjectKind kind, Name written) {
        return Id.of(kind, qualify(kind, written));
    }

    public Name qualify(ObjectKind kind, Name written) {
        if (kind.depth() == 1) {
            return written;
        }
        if (written.size() == kind.depth()) {
            return written.parts().get(0).equals(database) ? written.tail(kind.depth() - 1) : written;
        }
        // What is left out comes from the session, whose schema has two parts once it is in another database.
        List<String> parts = new ArrayList<>(
                kind.depth() == 3 && written.size() == 1
                        ? schema.parts()
                        : schema.parent().parts());
        parts.addAll(written.parts());
        return new Name(parts);
    }

    Namespace in(Name other) {
        return new Namespace(database, other);
    }
}
