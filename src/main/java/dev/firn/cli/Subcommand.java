package dev.firn.cli;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

/** What every command shares. A subclass gives its name, a description and, as its footer, an example. */
@Command(sortOptions = false, footerHeading = "%nExample:%n")
abstract class Subcommand implements Callable<Integer> {
    @ParentCommand
    private Firn firn;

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

    final String environmentName() {
        return firn.environment;
    }

    /** The folder given with {@code --project}, or else the current one. */
    final Path projectFolder() {
        return (firn.project == null ? Path.of("") : firn.project)
                .toAbsolutePath()
                .normalize();
    }

    final boolean verbose() {
        return firn.verbose;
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
