package dev.firn.schema;

import dev.firn.project.Environment;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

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
        return new Namespace(database.isEmpty() ? usualDatabase(files) : database, environment.historySchema());
    }

    /** Where the configuration names no database, the first that a migration creates or uses is the project's. */
    private static String usualDatabase(List<SourceFile> files) {
        return files.stream()
                .flatMap(file -> file.actions().stream())
                .flatMap(action -> databaseIn(action.statement()).stream())
                .findFirst()
                .orElse("");
    }

    private static Optional<String> databaseIn(Statement statement) {
        Name name = null;
        if (statement instanceof Command.Use use && use.kind() == ObjectKind.DATABASE) {
            name = use.name();
        } else if (statement instanceof Create create
                && (create.kind() == ObjectKind.DATABASE
                        || (create.kind().depth() > 1
                                && create.name().size() == create.kind().depth()))) {
            name = create.name();
        }
        return Optional.ofNullable(name).map(full -> full.parts().get(0));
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
