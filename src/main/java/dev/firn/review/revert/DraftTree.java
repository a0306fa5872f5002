package dev.firn.review.revert;

import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.project.Project;
import dev.firn.review.base.Throwaway;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A copy of the work tree, in which the revert is written and judged. Paths are relative to the project. */
final class DraftTree {
    private final Environment original;
    private final Project project;
    private final Charset encoding;
    private final SortedSet<String> touched = new TreeSet<>();

    DraftTree(Environment original, List<String> files, Throwaway scratch) {
        this.original = original;
        Project workTree = original.project();
        project = Project.at(scratch.folder("draft")).withVariables(workTree.variables());
        encoding = original.offlineConfiguration().getEncoding();
        // Flyway reads its own files even if git ignores them.
        Stream.of(
                        files.stream().map(workTree.root()::resolve),
                        original.files().stream(),
                        original.migrations().stream().map(Migration::path))
                .flatMap(paths -> paths)
                .distinct()
                .filter(file -> file.startsWith(workTree.root()) && Files.isRegularFile(file))
                .forEach(file -> copy(file, file(workTree.display(file))));
    }

    Project project() {
        return project;
    }

    /** As the files are now. */
    Environment environment() {
        Environment environment = project.environment(original.name());
        for (Path location : environment.locations()) {
            if (!location.toAbsolutePath().normalize().startsWith(project.root())) {
                throw RevertRefusal.impossible(
                        List.of("Flyway's location %s is not a relative path inside the project.".formatted(location)));
            }
        }
        return environment;
    }

    Path file(String path) {
        return project.root().resolve(path);
    }

    /** Makes a file the same as another, or removes it if there is no such other. */
    void take(String path, Path source) {
        touched.add(path);
        copy(source, file(path));
    }

    /** For a file that something else has written. */
    void touch(String path) {
        touched.add(path);
    }

    /** With line feeds. */
    String text(String path) {
        return raw(path).replace("\r\n", "\n");
    }

    /** Keeps the file's own kind of line ending. */
    void put(String path, String text) {
        touched.add(path);
        try {
            Files.createDirectories(file(path).resolve("..").normalize());
            Files.writeString(
                    file(path), raw(path).contains("\r\n") ? text.replace("\n", "\r\n") : text, charset(path));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Below what is there, after a blank line. */
    void append(String path, String lines) {
        put(path, text(path).stripTrailing() + "\n\n" + lines);
    }

    /** The files that now differ from the work tree's. */
    List<String> changed() {
        return touched.stream()
                .filter(path -> !isSame(file(path), original.project().root().resolve(path)))
                .toList();
    }

    /** Whether both have the same bytes, or neither exists. */
    static boolean isSame(Path first, Path second) {
        try {
            return (Files.isRegularFile(first) && Files.isRegularFile(second))
                    ? Files.mismatch(first, second) < 0
                    : Files.isRegularFile(first) == Files.isRegularFile(second);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String raw(String path) {
        try {
            return Files.exists(file(path)) ? Files.readString(file(path), charset(path)) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Charset charset(String path) {
        return path.endsWith(".toml") ? StandardCharsets.UTF_8 : encoding;
    }

    /** A link becomes a file, so that nothing is ever written through one. */
    private static void copy(Path source, Path target) {
        try {
            Files.deleteIfExists(target);
            if (Files.isRegularFile(source)) {
                Files.createDirectories(target.resolve("..").normalize());
                Files.copy(source, target);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
