package dev.firn.review.revert;

import dev.firn.failure.Failure;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.resource.ResourceName;
import org.flywaydb.core.internal.resource.ResourceNameParser;

/** What a project's files are to Flyway, going by their paths alone, since many are no longer there. */
final class FileRoles {
    private static final Pattern JAVA_MIGRATION = Pattern.compile("(?s)(.*/)?(V\\d[\\d_]*|R)__\\w+\\.(java|kt)");
    private static final String SETTINGS = ".conf";

    private final List<Environment> environments;
    private final Configuration configuration;

    /** The first is the one that was asked for. */
    FileRoles(Environment chosen) {
        Project project = chosen.project();
        configuration = chosen.offlineConfiguration();
        environments = new ArrayList<>(List.of(chosen));
        for (String name : project.environmentNames()) {
            try {
                if (!name.equals(chosen.name())) {
                    Environment other = project.environment(name);
                    other.locations();
                    environments.add(other);
                }
            } catch (Failure needsItsVariables) {
                // Its files then count as ordinary ones.
            }
        }
    }

    List<Environment> environments() {
        return environments;
    }

    static boolean reads(Environment environment, String path) {
        Path file = environment.project().root().resolve(path);
        return environment.files().contains(file) || holds(environment, path);
    }

    private static boolean holds(Environment environment, String path) {
        Path file = environment.project().root().resolve(path);
        return environment.locations().stream()
                .anyMatch(location -> file.startsWith(location.toAbsolutePath().normalize()));
    }

    /** Whether it is the configuration of some environment, or lies among its migrations. */
    boolean isDeployed(String path) {
        return environments.stream().anyMatch(environment -> reads(environment, path));
    }

    /** A versioned migration, or the settings beside one. */
    boolean isFrozen(String path) {
        return migration(path.endsWith(SETTINGS) ? path.substring(0, path.length() - SETTINGS.length()) : path, false);
    }

    boolean isRepeatable(String path) {
        return migration(path, true);
    }

    static boolean isJavaMigration(String path) {
        return JAVA_MIGRATION.matcher(path).matches();
    }

    static String fileName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    private boolean migration(String path, boolean isRepeatable) {
        ResourceName name = new ResourceNameParser(configuration).parse(fileName(path));
        return environments.stream().anyMatch(environment -> holds(environment, path))
                && Stream.of(configuration.getSqlMigrationSuffixes()).anyMatch(path::endsWith)
                && name.isValid()
                && name.getPrefix()
                        .equals(
                                isRepeatable
                                        ? configuration.getRepeatableSqlMigrationPrefix()
                                        : configuration.getSqlMigrationPrefix());
    }
}
