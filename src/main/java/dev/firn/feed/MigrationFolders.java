package dev.firn.feed;

import dev.firn.project.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Where a project keeps its files below {@code migrations/}. Flyway goes by names alone, so their owner may move them. */
final class MigrationFolders {
    private final Project project;
    private final Path root;
    private final List<Path> files;

    MigrationFolders(Project project) {
        this.project = project;
        root = project.root().resolve("migrations");
        try (Stream<Path> paths = Files.walk(root)) {
            files = paths.filter(Files::isRegularFile).sorted().toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The files in one location, such as {@code versioned}, at any depth. */
    Stream<Path> in(String location) {
        return files.stream().filter(file -> file.startsWith(root.resolve(location)));
    }

    /** The file of that name in the path's location, in whichever folder it lies; or else the path itself. */
    Path place(String usualPath) {
        Path usual = root.resolve(usualPath);
        return find(usualPath.substring(0, usualPath.indexOf('/')), String.valueOf(usual.getFileName()))
                .orElse(usual);
    }

    /** Refuses two of one name, which is what copying one layout over another leaves. */
    Optional<Path> find(String location, String name) {
        List<Path> found = in(location).filter(file -> file.endsWith(name)).toList();
        if (found.size() > 1) {
            throw Refusals.of(
                    "%s and %s have one name, and Flyway would refuse both."
                            .formatted(project.display(found.get(0)), project.display(found.get(1))),
                    "Remove one of the two.");
        }
        return found.stream().findFirst();
    }
}
