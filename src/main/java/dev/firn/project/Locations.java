package dev.firn.project;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Flyway's {@code locations}, as folders of a checkout. */
final class Locations {
    private static final String FILESYSTEM = "filesystem:";
    private static final String RESOURCES = "src/main/resources/";

    /** Where Flyway's command line and its build plugins look if they are not told. */
    private static final List<String> USUAL = List.of("sql", "migrations", RESOURCES + "db/migration");

    private Locations() {}

    /** A path may hold wildcards. A place on the class path is looked for among a build's resources. */
    static List<Path> of(Project project, @Nullable List<String> configured) {
        if (configured == null || configured.isEmpty()) {
            return List.of(USUAL.stream()
                    .map(project.root()::resolve)
                    .filter(Files::isDirectory)
                    .findFirst()
                    .orElse(project.root().resolve(USUAL.get(0))));
        }
        return configured.stream()
                .map(location -> project.root().resolve(path(project, location)).normalize())
                .toList();
    }

    /** The folder above any wildcard. */
    static Path folder(Path location) {
        return Path.of(location.toString().replaceFirst("[/\\\\][^/\\\\]*[*?].*", ""));
    }

    static List<String> forFlyway(List<Path> locations) {
        return locations.stream().map(path -> FILESYSTEM + path).toList();
    }

    private static String path(Project project, String location) {
        if (location.startsWith(FILESYSTEM)) {
            return location.substring(FILESYSTEM.length());
        } else if (location.matches("(s3|gcs):.*")) {
            throw new ProjectException(
                    "invalid-environment",
                    "the location " + location + " is not in the repository, so it cannot be reviewed.",
                    "Name a folder of the checkout with FLYWAY_LOCATIONS=filesystem:DIR.");
        }
        String resource = location.replaceFirst("^(classpath:)?/?", "");
        return Files.isDirectory(project.root().resolve(resource))
                        && !Files.isDirectory(project.root().resolve(RESOURCES + resource))
                ? resource
                : RESOURCES + resource;
    }
}
