package dev.firn.importer;

import dev.firn.failure.Failure;
import dev.firn.feed.FileEdits;
import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Privilege;
import dev.firn.schema.Schema;
import dev.firn.sql.Name;
import dev.firn.warehouse.History;
import dev.firn.warehouse.Warehouse;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.flywaydb.core.api.configuration.Configuration;

/**
 * What an import has written.
 *
 * @param files a line about each
 * @param lastVersion the one to baseline the database at; 0 if there is none
 * @param notes what the files lack, or may have wrong
 * @param prerequisites the account's objects that the files use, and do not create
 * @param hasHistory whether the database already has a history where Flyway would look for this project's
 */
public record DatabaseImport(
        int objects,
        List<String> files,
        int lastVersion,
        List<String> notes,
        List<String> prerequisites,
        boolean hasHistory) {
    /** Leaves room for a later definition between any two. */
    private static final int REPEATABLE_STEP = 10;

    private static final int LONGEST_TITLE = 80;

    /** Needs no connection. */
    public static void requireNoMigrations(Environment environment) {
        List<Migration> existing = environment.locations().stream().anyMatch(DatabaseImport::holdsFiles)
                ? environment.migrations()
                : List.of();
        if (!existing.isEmpty()) {
            throw Failure.badInput(
                    "has-migrations",
                    "the project already has migrations, such as %s, so nothing was written."
                            .formatted(environment
                                    .project()
                                    .display(existing.get(0).path())),
                    "Import into a project that has only Flyway's configuration. `firn drift` finds what this one lacks.");
        }
    }

    /** Writes the session's database into the environment's folders. The database is only read. */
    public static DatabaseImport write(Warehouse warehouse, Environment environment) {
        requireNoMigrations(environment);
        Configuration flyway = environment.configuration();
        boolean hasHistory = History.exists(warehouse, environment);
        ExistingDatabase database = ExistingDatabase.read(warehouse, environment);
        if (database.schema().objects().isEmpty() && database.gaps().omissions().isEmpty()) {
            throw Failure.badInput(
                    "nothing-to-import",
                    "the %s sees nothing in the database %s."
                            .formatted(database.role(), database.name().display()),
                    "Check --env, and its `db` and `role`. Import as the role that owns the objects.");
        }
        ImportPlan plan = new ImportPlan(database, environment.usesCallback());
        List<ImportedScript> versioned = plan.versioned(Stream.concat(
                        Stream.of(environment.historySchema()),
                        Stream.of(flyway.getSchemas()).map(Name::of))
                .toList());
        List<ImportedScript> repeatable = plan.repeatable();
        List<String> notes = new ArrayList<>(plan.notes());
        PortableSql sql = new PortableSql(database.name(), flyway, notes::add);
        FileEdits edits = new FileEdits(environment.project());
        String separator = flyway.getSqlMigrationSeparator();
        for (int index = 0; index < versioned.size() + repeatable.size(); index++) {
            boolean isVersioned = index < versioned.size();
            ImportedScript script = isVersioned ? versioned.get(index) : repeatable.get(index - versioned.size());
            String opening = isVersioned
                    ? flyway.getSqlMigrationPrefix() + number(index + 1, versioned.size()) + separator
                    : flyway.getRepeatableSqlMigrationPrefix() + separator
                            + number(
                                    (index - versioned.size() + 1) * REPEATABLE_STEP,
                                    repeatable.size() * REPEATABLE_STEP * 2)
                            + "_";
            Path file = folder(environment, isVersioned ? "versioned" : "repeatable")
                    .resolve(opening + slug(script.title()) + flyway.getSqlMigrationSuffixes()[0]);
            PortableSql.Portable portable = sql.of(script);
            requireReadable(portable.text(), flyway.getEncoding(), environment);
            edits.create(file, portable.text());
            if (portable.isVerbatim()) {
                edits.create(Path.of(file + ".conf"), "placeholderReplacement=false\n");
            }
        }
        // Git keeps no empty folder, and a missing location may stop Flyway.
        environment.locations().stream()
                .filter(location -> location.endsWith("repeatable") && repeatable.isEmpty() && !Files.exists(location))
                .forEach(location -> edits.create(location.resolve(".gitkeep"), ""));
        return new DatabaseImport(
                database.schema().definitions().size(),
                edits.write(),
                versioned.size(),
                notes.stream().distinct().toList(),
                prerequisites(database),
                hasHistory);
    }

    private static void requireReadable(String text, Charset encoding, Environment environment) {
        if (!new String(text.getBytes(StandardCharsets.UTF_8), encoding).equals(text)) {
            throw Failure.badInput(
                    "invalid-environment",
                    "the files would be UTF-8, which Flyway would misread as %s. Nothing was written."
                            .formatted(encoding),
                    "Take `encoding` out of %s.".formatted(environment.origin()));
        }
    }

    private static boolean holdsFiles(Path folder) {
        String[] names = folder.toFile().list();
        return names != null && names.length > 0;
    }

    /** The location of that name, or else such a folder in the first. */
    private static Path folder(Environment environment, String name) {
        return environment.locations().stream()
                .filter(location -> location.endsWith(name))
                .findFirst()
                .orElse(environment.locations().get(0).resolve(name));
    }

    /** Of one width, so that a listing shows the order. */
    private static String number(int number, int highest) {
        return String.format(
                Locale.ROOT, "%0" + Math.max(3, String.valueOf(highest).length()) + "d", number);
    }

    private static String slug(String title) {
        String slug = title.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
        return slug.substring(0, Math.min(slug.length(), LONGEST_TITLE));
    }

    private static List<String> prerequisites(ExistingDatabase database) {
        Schema schema = database.schema();
        Stream<String> grantees = schema.privileges().stream()
                .filter(held ->
                        !held.isOwnership() || held.on().filter(schema::has).isPresent())
                .map(Privilege::grantee)
                .filter(grantee -> !grantee.startsWith("database role ")
                        && !List.of(database.role(), "role public").contains(grantee));
        Stream<String> named = schema.definitions().stream()
                .map(DatabaseObject::options)
                .flatMap(options -> options.values().entrySet().stream())
                .filter(option -> option.getKey().matches("(.*_)?(WAREHOUSE|INTEGRATION)"))
                .map(option -> (option.getKey().replaceFirst(".*_", "") + " "
                                + option.getValue().text())
                        .toLowerCase(Locale.ROOT));
        return Stream.concat(grantees, named).distinct().sorted().toList();
    }
}
