package dev.firn.cli.common;

import dev.firn.cli.print.DiscreetWriter;
import dev.firn.clone.CloneSet;
import dev.firn.failure.Failure;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command shares. A subclass gives its name, a description and, as its footer, an example. */
@Command(sortOptions = false, footerHeading = "%nExample:%n")
public abstract class Subcommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    /** Does the work. To fail, throw a {@link Failure}. */
    protected abstract Exit run() throws Exception;

    /** For a command that has something to add to any failure. */
    public Failure explain(Failure failure) {
        return failure;
    }

    @Override
    public final Integer call() throws Exception {
        return run().code();
    }

    private SharedOptions firn() {
        return (SharedOptions) spec.root().userObject();
    }

    protected final String environmentName() {
        return firn().environment;
    }

    /** Whether the command line names an environment or a clone, and does not leave it to the default. */
    protected final boolean namesEnvironment() {
        return firn().clone != null
                || Stream.of(spec, spec.root())
                        .anyMatch(command ->
                                command.commandLine().getParseResult().hasMatchedOption("--env"));
    }

    /** For a command line in a message. */
    protected final String environmentOptions() {
        return "--env " + environmentName() + (firn().clone == null ? "" : " --clone " + firn().clone);
    }

    /** Advice that names only the environment would send its reader to the clone's source. */
    public final Failure located(Failure failure) {
        return firn().clone != null
                        && failure.account().remedy().contains("--env ")
                        && !failure.account().remedy().contains("--clone ")
                ? failure.withDetail("This was in a clone: add --clone %s to each command.".formatted(firn().clone))
                : failure;
    }

    /** The folder given with {@code --project}, or else the current one. */
    protected final Path projectFolder() {
        return Objects.requireNonNullElse(firn().project, Path.of(""))
                .toAbsolutePath()
                .normalize();
    }

    /** The project in {@link #projectFolder}. If there is none, {@code local} uses the bundled one, with its state there. */
    protected final Project project() {
        Path folder = projectFolder();
        Project own = Project.at(folder);
        boolean hasNone = Files.isDirectory(folder)
                && !own.exists()
                && !Files.exists(folder.resolve("migrations"))
                && !(judgesProject() && own.holdsSql());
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

    /** Whether the command's answer is about the project's files, so that the bundled ones must not pass for them. */
    protected boolean judgesProject() {
        return false;
    }

    /** In the clone that {@code --clone} names, if it names one. */
    protected final Environment environment() {
        Environment source = project().environment(environmentName());
        String clone = firn().clone;
        return clone == null ? source : new CloneSet(source).open(clone);
    }

    /** For a command that is about the clones. */
    protected final Environment sourceEnvironment() {
        if (firn().clone != null) {
            throw Failure.badInput(
                    "usage", "this command takes no --clone.", "Give the clone's name after create or drop.");
        }
        return project().environment(environmentName());
    }

    /** For a command that edits the project, which therefore cannot be the bundled one. */
    protected final Environment ownEnvironment() {
        return Project.at(projectFolder()).environment(environmentName());
    }

    protected final Warehouse connect() {
        return connect(environment());
    }

    protected final Warehouse connect(Environment environment) {
        return Warehouse.connect(environment, err()::println);
    }

    protected final boolean verbose() {
        return firn().verbose;
    }

    /** For results. */
    protected final PrintWriter out() {
        PrintWriter out = spec.commandLine().getOut();
        return printsVerbatim() ? out : new DiscreetWriter(out);
    }

    /** Whether its results are what the user asked to see, secrets included. */
    protected boolean printsVerbatim() {
        return false;
    }

    /** For progress and warnings. */
    protected final PrintWriter err() {
        return spec.commandLine().getErr();
    }

    protected final void warn(String message) {
        err().println("warning: " + message);
    }
}
