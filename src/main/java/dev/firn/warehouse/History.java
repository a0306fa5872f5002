package dev.firn.warehouse;

import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.project.ProjectException;
import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.flywaydb.core.api.MigrationVersion;

/**
 * Flyway's history, read in one statement and compared with a checkout.
 *
 * @param entries oldest first, without those that a repair has marked as deleted
 */
public record History(List<Entry> entries) {
    /**
     * One row of the history.
     *
     * @param type SQL for a migration file; Flyway also has SCHEMA, BASELINE, JDBC and others
     */
    public record Entry(
            Optional<MigrationVersion> version,
            String description,
            String type,
            String script,
            Optional<Integer> checksum,
            boolean succeeded) {

        boolean isOf(Optional<MigrationVersion> otherVersion, String otherDescription) {
            return version.equals(otherVersion) && (version.isPresent() || description.equals(otherDescription));
        }

        boolean isOf(Migration migration) {
            return isOf(migration.version(), migration.description());
        }
    }

    /** Empty if nothing has been deployed. */
    public static History read(Warehouse warehouse, Name table) {
        List<Row> rows = warehouse.queryIfExists("""
                select "version", "description", "type", "script", "checksum", "success"
                from %s order by "installed_rank"\
                """.formatted(table.sql()));
        if (rows.isEmpty()) {
            requireNoTwin(warehouse, table);
        }
        List<Entry> entries = new ArrayList<>();
        for (Row row : rows) {
            Entry entry = new Entry(
                    row.optionalText("version").map(MigrationVersion::fromVersion),
                    row.optionalText("description").orElse(""),
                    row.text("type"),
                    row.text("script"),
                    row.optionalText("checksum").map(Integer::valueOf),
                    row.isTrue("success"));
            if (entry.type().equals("DELETE")) {
                entries.removeIf(earlier -> earlier.isOf(entry.version(), entry.description()));
            } else if (!entry.type().equals("SCHEMA")) {
                entries.add(entry);
            }
        }
        return new History(List.copyOf(entries));
    }

    /**
     * A history that letter case hides would make every migration look new.
     *
     * @see <a href="https://docs.snowflake.com/en/sql-reference/identifiers-syntax">Identifiers</a>
     */
    private static void requireNoTwin(Warehouse warehouse, Name table) {
        List<Name> twins = warehouse
                .queryIfExists("show tables like %s in database %s"
                        .formatted(
                                Quoting.literal(table.last()),
                                warehouse.database().sql()))
                .stream()
                .map(Row::objectName)
                .filter(found ->
                        found.parts().toString().equalsIgnoreCase(table.parts().toString()))
                .toList();
        if (twins.isEmpty()
                || !warehouse
                        .queryIfExists("select count(*) from " + table.sql())
                        .isEmpty()) {
            return;
        }
        Name found = twins.get(0);
        if (!twins.contains(table)) {
            throw new ProjectException(
                    "history-hidden",
                    "letter case hides Flyway's history: it is %s, and the configuration names %s."
                            .formatted(found.sql(), table.sql()),
                    "Flyway quotes both names. Set defaultSchema = \"%s\" and table = \"%s\"."
                            .formatted(found.parent().last(), found.last()));
        }
        if (warehouse.query("show parameters like 'QUOTED_IDENTIFIERS_IGNORE_CASE'").stream()
                .anyMatch(row -> row.isTrue("value"))) {
            throw new ProjectException(
                    "history-hidden",
                    "letter case hides Flyway's history: %s cannot be reached while QUOTED_IDENTIFIERS_IGNORE_CASE is on."
                            .formatted(table.sql()),
                    "Set QUOTED_IDENTIFIERS_IGNORE_CASE = \"false\" in the environment's jdbcProperties.");
        }
    }

    /** Whether anything has been deployed, as far as the role can see. */
    public static boolean exists(Warehouse warehouse, Environment environment) {
        return !read(warehouse, environment.historyTable()).entries().isEmpty();
    }

    /** The migration that blocks every deploy until a repair. */
    public Optional<Entry> failed() {
        return entries.stream().filter(entry -> !entry.succeeded()).findFirst();
    }

    /** What a deploy of these files would apply: new versions, and repeatables that are new or have changed. */
    public List<Migration> pending(List<Migration> files) {
        return files.stream()
                .filter(file -> applied(file)
                        .map(entry -> file.isRepeatable() && differs(entry, file))
                        .orElseGet(() -> !isBelowBaseline(file)))
                .toList();
    }

    /** Versions that the database has and these files lack. */
    public List<Entry> missingFrom(List<Migration> files) {
        return entries.stream()
                .filter(entry -> entry.succeeded()
                        && entry.version().isPresent()
                        && entry.type().equals("SQL"))
                .filter(entry -> files.stream().noneMatch(entry::isOf))
                .toList();
    }

    /** Versioned files that differ from what was applied under their version, and do not declare that checksum. */
    public List<Migration> edited(List<Migration> files) {
        return differing(files).filter(file -> !isReplacement(file)).toList();
    }

    /** Versioned files that declare the checksum which was applied under their version. */
    public List<Migration> replaced(List<Migration> files) {
        return differing(files).filter(this::isReplacement).toList();
    }

    private Stream<Migration> differing(List<Migration> files) {
        return files.stream()
                .filter(file -> !file.isRepeatable())
                .filter(file -> applied(file)
                        .filter(entry -> entry.type().equals("SQL") && differs(entry, file))
                        .isPresent());
    }

    private boolean isReplacement(Migration file) {
        return applied(file).flatMap(Entry::checksum).filter(file::replaces).isPresent();
    }

    private Optional<Entry> applied(Migration file) {
        return entries.stream()
                .filter(entry -> entry.succeeded() && entry.isOf(file))
                .reduce((earlier, later) -> later);
    }

    private boolean isBelowBaseline(Migration file) {
        return !file.isRepeatable()
                && entries.stream()
                        .filter(entry -> entry.type().endsWith("BASELINE"))
                        .flatMap(entry -> entry.version().stream())
                        .anyMatch(baseline -> baseline.compareTo(file.version().orElseThrow()) >= 0);
    }

    private static boolean differs(Entry entry, Migration file) {
        return !entry.checksum().equals(Optional.of(file.checksum()));
    }
}
