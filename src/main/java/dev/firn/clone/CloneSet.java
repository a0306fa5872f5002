package dev.firn.clone;

import dev.firn.failure.Failure;
import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One environment's clones. Each is a database named after its source, with a comment that says Firn made it. */
public final class CloneSet {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,40}");

    private final Environment source;
    private final String sourceName;
    private final String prefix;
    private final String mark;

    /** A clone, by the name that {@code --clone} takes. */
    public record Listed(String name, String database, Instant createdAt) {}

    public CloneSet(Environment source) {
        this.source = source;
        this.sourceName = source.database().toUpperCase(Locale.ROOT);
        if (!sourceName.matches("[A-Z_][A-Z0-9_]*")) {
            throw Failure.badInput(
                    "no-database",
                    "%s names no database to clone, or one whose name needs quotes.".formatted(source.name()),
                    "Set `db` in %s.".formatted(source.fileName()));
        }
        this.prefix = sourceName + "_CLONE_";
        this.mark = "Cloned by firn from " + sourceName;
    }

    /** The environment, pointed at a clone that exists. */
    public Environment open(String name) {
        Environment clone = source.inClone(database(name));
        requireContained(clone);
        try (Warehouse warehouse = outside()) {
            requireOurs(name, find(warehouse, name));
        }
        inside(clone).close();
        return clone;
    }

    /** A session of the clones' role that is in none of them. */
    private Warehouse outside() {
        return Warehouse.connect(source.inClone(sourceName));
    }

    private Warehouse inside(Environment clone) {
        Warehouse warehouse = Warehouse.connect(clone);
        if (!warehouse.database().last().equals(clone.database())) {
            warehouse.close();
            throw Failure.badInput(
                    "clone-not-reached",
                    "the url of %s keeps the session in the source database.".formatted(source.name()),
                    "Move its `db` from the url to jdbcProperties.");
        }
        return warehouse;
    }

    /** If any step fails, the clone is dropped again. */
    public Environment create(String name, Consumer<String> progress) {
        String database = database(name);
        Environment clone = source.inClone(database);
        requireContained(clone);
        try (Warehouse warehouse = outside()) {
            if (find(warehouse, name).isPresent()) {
                throw Failure.badInput(
                        "clone-exists",
                        "the database %s already exists.".formatted(database),
                        "Choose another name, or run `firn clone drop %s`.".formatted(name));
            }
            copy(warehouse, database);
            try {
                if (hasOwnWarehouse(database)) {
                    warehouse.execute(
                            "create warehouse %s warehouse_size = xsmall auto_suspend = 60 initially_suspended = true comment = %s"
                                    .formatted(database, Quoting.literal(mark)));
                }
                try (Warehouse inside = inside(clone)) {
                    new NewClone(inside, source, clone, progress).prepare();
                }
            } catch (RuntimeException failure) {
                remove(warehouse, database);
                throw failure;
            }
        }
        return clone;
    }

    private void copy(Warehouse warehouse, String database) {
        try {
            source.placeholder("clone_procedure")
                    // A local warehouse that began without the bootstrap script has none, and needs none.
                    .filter(procedure -> !warehouse
                            .query("show databases like "
                                    + Quoting.literal(
                                            Name.parse(procedure).parts().get(0)))
                            .isEmpty())
                    .ifPresentOrElse(
                            procedure -> warehouse.execute(
                                    "call %s(?)".formatted(Name.parse(procedure).sql()),
                                    database.substring(prefix.length())),
                            () -> warehouse.execute("create database %s clone %s include internal stages comment = %s"
                                    .formatted(database, sourceName, Quoting.literal(mark))));
        } catch (WarehouseException e) {
            e.rethrowIfUnreachable();
            throw Failure.unfinished(
                            "clone-refused",
                            "%s could not be cloned: %s".formatted(sourceName, e.oneLine()),
                            "An administrator runs env/bootstrap.sql again. Without its procedure, the role must own the database and hold CREATE DATABASE.")
                    .causedBy(e);
        }
    }

    /** Returns false if there is no such database. */
    public boolean drop(String name, boolean mayBeAbsent) {
        try (Warehouse warehouse = outside()) {
            Optional<Row> found = find(warehouse, name);
            if (found.isEmpty() && mayBeAbsent) {
                return false;
            }
            requireOurs(name, found);
            remove(warehouse, database(name));
            return true;
        }
    }

    public List<Listed> list() {
        try (Warehouse warehouse = outside()) {
            return databases(warehouse)
                    .filter(this::isOurs)
                    .map(row -> new Listed(
                            row.text("name").substring(prefix.length()).toLowerCase(Locale.ROOT),
                            row.text("name"),
                            row.instant("created_on")))
                    .toList();
        }
    }

    private void remove(Warehouse warehouse, String database) {
        if (hasOwnWarehouse(database)
                && warehouse.query("show warehouses").stream()
                        .anyMatch(row -> row.text("name").equals(database) && isOurs(row))) {
            warehouse.execute("drop warehouse " + database);
        }
        warehouse.execute("drop database " + database);
    }

    /** Without a warehouse for all clones, each has one of its own name, so that no deploy alters the source's. */
    private boolean hasOwnWarehouse(String database) {
        return source.inClone(database).placeholder("warehouse").equals(Optional.of(database));
    }

    private String database(String name) {
        if (!NAME.matcher(name).matches()) {
            throw Failure.badInput(
                    "clone-name",
                    "a clone's name is up to 40 letters, digits, hyphens and underscores.",
                    "Choose one such as mr_12.");
        }
        return prefix + name.toUpperCase(Locale.ROOT).replace('-', '_');
    }

    private Stream<Row> databases(Warehouse warehouse) {
        return warehouse.query("show databases like " + Quoting.literal(prefix + "%")).stream()
                .filter(row -> row.text("name").startsWith(prefix));
    }

    private Optional<Row> find(Warehouse warehouse, String name) {
        return databases(warehouse)
                .filter(row -> row.text("name").equals(database(name)))
                .findFirst();
    }

    private boolean isOurs(Row shown) {
        return shown.optionalText("comment").equals(Optional.of(mark));
    }

    private void requireOurs(String name, Optional<Row> found) {
        if (found.isEmpty()) {
            throw Failure.badInput(
                    "no-such-clone",
                    "%s has no clone called %s that this role can see.".formatted(source.name(), name),
                    "`firn clone list` shows those that it has, and `firn clone create %s` makes one.".formatted(name));
        }
        if (!isOurs(found.get())) {
            throw Failure.badInput(
                    "not-a-clone",
                    "Firn did not clone the database %s, and leaves it alone.".formatted(database(name)),
                    "Choose another name.");
        }
    }

    /** Under the source's own role, nothing but the SQL itself keeps a clone away from it. */
    private void requireContained(Environment clone) {
        if (source.placeholder("clone_role").isPresent()) {
            return;
        }
        Pattern leadsOut = Pattern.compile(
                "(?i)\\b%1$s\"?\\s*\\.\\s*[\\w\"]*\\s*\\.|\\b(use|database|schema)\\s+(if\\s+(not\\s+)?exists\\s+)?\"?%1$s\\b"
                        .formatted(sourceName));
        for (Migration file : source.migrations()) {
            if (leadsOut.matcher(file.sql().replaceAll("(?m)^\\s*--.*", "")).find()) {
                throw Failure.badInput(
                        "clone-not-contained",
                        "%s names the database %s, so in %s it would reach the source."
                                .formatted(file.fileName(), sourceName, clone.database()),
                        "Write schema.object, or set clone_role to a role that cannot write to the source.");
            }
        }
    }
}
