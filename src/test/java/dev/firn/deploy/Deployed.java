package dev.firn.deploy;

import dev.firn.project.Environment;
import dev.firn.project.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The shipped project, deployed once for all tests. Each test gets its own copy to load, edit and break. */
public final class Deployed {
    private Deployed() {}

    /** Writes the project and a freshly migrated {@code .firn} into a folder, and returns its {@code local}. */
    public static Environment copyInto(Path folder) {
        copy(Original.FOLDER, folder);
        return local(folder);
    }

    /** Writes only the project's files, with nothing deployed. */
    public static Environment projectInto(Path folder) {
        for (String part : List.of("env", "migrations", "samples")) {
            if (Files.exists(Path.of(part))) {
                copy(Path.of(part), folder.resolve(part));
            }
        }
        return local(folder);
    }

    /** Copies a folder. A state folder must have no open connection. */
    public static void copy(Path from, Path to) {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.toList()) {
                Path target = to.resolve(from.relativize(path).toString());
                if (Files.isDirectory(path)) {
                    Files.createDirectories(target);
                } else {
                    Files.copy(path, target);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Environment local(Path folder) {
        return Project.at(folder).withVariables(Map.of()).environment("local");
    }

    private static final class Original {
        static final Path FOLDER = deploy();

        private static Path deploy() {
            try {
                Path folder = Files.createTempDirectory("firn-deployed");
                Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
                new Deployer(projectInto(folder), line -> {}).migrate();
                return folder;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        private static void delete(Path folder) {
            try (Stream<Path> paths = Files.walk(folder)) {
                paths.sorted(Comparator.reverseOrder())
                        .forEach(path -> path.toFile().delete());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
