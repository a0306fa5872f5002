package dev.firn.review.lint;

import dev.firn.project.Migration;
import dev.firn.review.model.Change;
import dev.firn.review.model.Checkout;
import dev.firn.review.model.Setup;
import dev.firn.schema.Namespace;
import dev.firn.schema.SourceFile;
import dev.firn.sql.Name;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.flywaydb.core.api.MigrationVersion;

/** Migrations held in memory, on top of {@code prelude.sql} as V1. */
final class Sources {
    static final Path FOLDER = Path.of("src/test/resources/lint");
    private static final SourceFile PRELUDE = file("V1", read(FOLDER.resolve("prelude.sql")), "");

    private Sources() {}

    /** The names are short: V2, V2__description, R1. */
    static Checkout checkout(Map<String, String> files) {
        return checkout(files, Setup.OURS, "");
    }

    /** The placeholder {@code ${setting}} gets the given value. */
    static Checkout checkout(Map<String, String> files, Setup setup, String setting) {
        return Checkout.of(
                Stream.concat(
                                Stream.of(PRELUDE),
                                files.entrySet().stream().map(file -> file(file.getKey(), file.getValue(), setting)))
                        .sorted(Comparator.comparing(SourceFile::migration, Migration.ORDER))
                        .toList(),
                new Namespace("SHOP", Name.of("OPS")),
                setup);
    }

    static LintReport lint(Map<String, String> files) {
        return Linter.lint(checkout(files));
    }

    static LintReport lint(Map<String, String> base, Map<String, String> head) {
        return Linter.lint(Change.between(checkout(base), checkout(head), List.of()));
    }

    static String path(String name) {
        return name.replaceFirst("^R", "R__") + ".sql";
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static SourceFile file(String name, String sql, String setting) {
        String[] parts = (name.substring(1) + "__").split("__", -1);
        boolean isVersioned = name.startsWith("V");
        Optional<MigrationVersion> version =
                Optional.of(parts[0]).filter(text -> isVersioned).map(MigrationVersion::fromVersion);
        return new SourceFile(
                path(name),
                new Migration(
                        Path.of(path(name)),
                        version,
                        parts[isVersioned ? 1 : 0],
                        sql,
                        sql.replace("${setting}", setting)));
    }
}
