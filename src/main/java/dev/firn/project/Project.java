package dev.firn.project;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A folder that holds {@code migrations/}, {@code env/} and {@code samples/}. */
public final class Project {
    static final String COMMON = "common";
    private static final String TOML = ".toml";

    private final Path root;
    private final Path workingFolder;
    private final Map<String, String> variables;

    private Project(Path root, Path workingFolder, Map<String, String> variables) {
        this.root = root.toAbsolutePath().normalize();
        this.workingFolder = workingFolder.toAbsolutePath().normalize();
        this.variables = Map.copyOf(variables);
    }

    /** Any folder will do: a checkout, an export of another commit, or a copy made by a test. */
    public static Project at(Path root) {
        return new Project(root, root, System.getenv());
    }

    /** The same files, with the local state in {@code folder/.firn} instead of beside them. */
    public Project workingIn(Path folder) {
        return new Project(root, folder, variables);
    }

    /** The same files, with these in place of the process's environment variables. */
    public Project withVariables(Map<String, String> replacement) {
        return new Project(root, workingFolder, replacement);
    }

    public Path root() {
        return root;
    }

    /** The folder that holds {@code .firn}. */
    public Path workingFolder() {
        return workingFolder;
    }

    public Path samples() {
        return root.resolve("samples");
    }

    public Map<String, String> variables() {
        return variables;
    }

    /** Whether the folder is a project at all. */
    public boolean exists() {
        return Files.isRegularFile(file(COMMON));
    }

    public List<String> environmentNames() {
        try (Stream<Path> files = Files.list(root.resolve("env"))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(TOML))
                    .map(name -> name.substring(0, name.length() - TOML.length()))
                    .filter(name -> !name.equals(COMMON))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new ProjectException("no-project", "cannot list " + root.resolve("env") + ": " + e.getMessage(), "")
                    .causedBy(e);
        }
    }

    /** Reads and checks an environment's files. That needs none of its credentials. */
    public Environment environment(String name) {
        if (!exists()) {
            throw new ProjectException(
                    "no-project",
                    root + " is not a Firn project: it has no env/common.toml.",
                    "Name the project's folder with --project, or write one with `firn init DIR`.");
        }
        if (!environmentNames().contains(name)) {
            throw new ProjectException(
                    "no-project",
                    "unknown environment '%s': there is no env/%s.toml in %s.".formatted(name, name, root),
                    "Choose one of: %s.".formatted(String.join(", ", environmentNames())));
        }
        return new Environment(this, name, Map.of());
    }

    /** A path as messages show it: relative to the project, with forward slashes. */
    public String display(Path path) {
        return (path.startsWith(root) ? root.relativize(path) : path).toString().replace('\\', '/');
    }

    Path file(String environment) {
        return root.resolve("env").resolve(environment + TOML);
    }
}
