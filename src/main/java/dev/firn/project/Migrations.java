package dev.firn.project;

import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.ResourceProvider;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.api.migration.JavaMigration;
import org.flywaydb.core.api.resource.LoadableResource;
import org.flywaydb.core.internal.parser.PlaceholderReplacingReader;
import org.flywaydb.core.internal.resource.ResourceName;
import org.flywaydb.core.internal.resource.ResourceNameParser;
import org.flywaydb.core.internal.scanner.Scanner;
import org.flywaydb.core.internal.sqlscript.SqlScriptMetadata;

/** Finds and reads SQL migrations with Flyway's own scanner, name parser and placeholder reader. */
public final class Migrations {
    private static final List<String> BUILT_IN =
            List.of("defaultSchema", "user", "database", "timestamp", "workingDirectory", "table", "environment");

    private Migrations() {}

    /** The configuration's SQL migrations in Flyway's order. Two files with one version are both returned. */
    public static List<Migration> read(Configuration configuration) {
        ResourceProvider files = files(configuration);
        ResourceNameParser names = new ResourceNameParser(configuration);
        List<String> prefixes =
                List.of(configuration.getSqlMigrationPrefix(), configuration.getRepeatableSqlMigrationPrefix());
        List<Migration> migrations = new ArrayList<>();
        for (LoadableResource file : files.getResources("", configuration.getSqlMigrationSuffixes())) {
            ResourceName name = names.parse(file.getFilename());
            if (!name.isValid() && configuration.isValidateMigrationNaming()) {
                throw new ProjectException(
                        "invalid-migration",
                        file.getAbsolutePathOnDisk() + " is not named like a migration.",
                        "Name it V<number>__<description>.sql or R__<description>.sql, with two underscores.");
            }
            if (name.isValid() && prefixes.contains(name.getPrefix())) {
                migrations.add(read(file, name, files, configuration));
            }
        }
        migrations.sort(Migration.ORDER);
        return List.copyOf(migrations);
    }

    /** The files with a migration's suffix that Flyway takes for neither a migration nor a callback. */
    static List<Path> misnamed(Configuration configuration) {
        ResourceNameParser names = new ResourceNameParser(configuration);
        return files(configuration).getResources("", configuration.getSqlMigrationSuffixes()).stream()
                .filter(file -> !names.parse(file.getFilename()).isValid())
                .map(file -> Path.of(file.getAbsolutePathOnDisk()))
                .sorted()
                .toList();
    }

    public static ResourceProvider files(Configuration configuration) {
        return configuration.getResourceProvider() != null
                ? configuration.getResourceProvider()
                : new Scanner<>(JavaMigration.class, configuration, configuration.getLocations());
    }

    private static Migration read(
            LoadableResource file, ResourceName name, ResourceProvider files, Configuration configuration) {
        Path path = Path.of(Objects.requireNonNullElse(file.getAbsolutePathOnDisk(), file.getAbsolutePath()));
        String source;
        try {
            source = text(file.read()).replaceFirst("^\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw new ProjectException(
                            "invalid-migration",
                            "%s is not %s text.".formatted(path, configuration.getEncoding()),
                            "Save it as %s: an editor may have used another encoding for its accents."
                                    .formatted(configuration.getEncoding()))
                    .causedBy(e);
        } catch (IOException | FlywayException e) {
            throw new ProjectException(
                            "invalid-migration",
                            "cannot read %s as %s text: %s".formatted(path, configuration.getEncoding(), e),
                            "")
                    .causedBy(e);
        }
        Boolean own = SqlScriptMetadata.fromResource(
                        SqlScriptMetadata.getMetadataResource(files, file), null, configuration)
                .placeholderReplacement();
        boolean replaces = Objects.requireNonNullElse(own, configuration.isPlaceholderReplacement());
        String sql = replaces && source.contains(configuration.getPlaceholderPrefix())
                ? fill(source, path, configuration)
                : source;
        return new Migration(path, Optional.ofNullable(name.getVersion()), name.getDescription(), source, sql);
    }

    /** The text with its placeholders filled, as Flyway would run it. */
    public static String fill(String source, Path path, Configuration configuration) {
        // Most of Flyway's own placeholders are known only to a running deploy, so they get a stand-in.
        String own = "flyway" + configuration.getPlaceholderSeparator();
        Map<String, String> values = new HashMap<>();
        BUILT_IN.forEach(name -> values.put(own + name, name));
        values.put(own + "defaultSchema", Objects.requireNonNullElse(configuration.getDefaultSchema(), "PUBLIC"));
        values.put(own + "table", configuration.getTable());
        values.put(own + "filename", path.getFileName().toString());
        values.putAll(configuration.getPlaceholders());
        try {
            return text(new PlaceholderReplacingReader(
                    configuration.getPlaceholderPrefix(),
                    configuration.getPlaceholderSuffix(),
                    configuration.getPlaceholderSeparator(),
                    values,
                    new StringReader(source)));
        } catch (IOException | FlywayException e) {
            throw new ProjectException(
                            "invalid-migration",
                            path.toString(),
                            String.valueOf(e.getMessage()).replace("  Check your configuration!", ""),
                            "Set it among Flyway's placeholders. If the text is not meant as a placeholder, put\nplaceholderReplacement=false in a file %s.conf beside this one."
                                    .formatted(path.getFileName()))
                    .causedBy(e);
        }
    }

    private static String text(Reader reader) throws IOException {
        try (reader) {
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return text.toString();
        }
    }
}
