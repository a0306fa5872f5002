package dev.firn.cli;

import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command shares. A subclass gives its name, a description and, as its footer, an example. */
@Command(sortOptions = false, footerHeading = "%nExample:%n")
abstract class Subcommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    /** Does the work. To fail, throw a {@link Failure} or anything that {@link #explain} knows. */
    abstract Exit run() throws Exception;

    /** Gives meaning to the exceptions of this command's own packages; the rest go to {@link Failure#of}. */
    Optional<Failure> explain(Exception problem) {
        return Optional.empty();
    }

    @Override
    public final Integer call() throws Exception {
        return run().code();
    }

    private Firn firn() {
        return (Firn) spec.root().userObject();
    }

    final String environmentName() {
        return firn().environment;
    }

    /** The folder given with {@code --project}, or else the current one. */
    final Path projectFolder() {
        return Objects.requireNonNullElse(firn().project, Path.of(""))
                .toAbsolutePath()
                .normalize();
    }

    /** The project in {@link #projectFolder}. If there is none, {@code local} uses the bundled one, with its state there. */
    final Project project() {
        Path folder = projectFolder();
        Project own = Project.at(folder);
        boolean hasNone = Files.isDirectory(folder) && !own.exists() && !Files.exists(folder.resolve("migrations"));
        if (!hasNone || !environmentName().equals("local")) {
            return own;
        }
        try {
            Bundle bundle = Bundle.read();
            Path copy = folder.resolve(".firn").resolve("project-" + bundle.fingerprint());
            if (!Files.exists(copy)) {
                err().println("No project in " + folder + ": using the bundled one. `firn init DIR` writes it out.");
            }
            Bundle.write(bundle.files(), copy);
            return Project.at(copy).workingIn(folder);
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    final Environment environment() {
        return project().environment(environmentName());
    }

    /** For a command that edits the project, which therefore cannot be the bundled one. */
    final Environment ownEnvironment() {
        return Project.at(projectFolder()).environment(environmentName());
    }

    final Warehouse connect() {
        return Warehouse.connect(environment());
    }

    final boolean verbose() {
        return firn().verbose;
    }

    /** For results. */
    final PrintWriter out() {
        return spec.commandLine().getOut();
    }

    /** For progress and warnings. */
    final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    final void warn(String message) {
        err().println("warning: " + message);
    }
}
