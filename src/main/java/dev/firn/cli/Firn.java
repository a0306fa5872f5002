package dev.firn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.cli.common.Bundle;
import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Failures;
import dev.firn.cli.common.SharedOptions;
import dev.firn.cli.common.Subcommand;
import dev.firn.cli.deploy.DeployCommands;
import dev.firn.cli.pipeline.PipelineCommands;
import dev.firn.cli.print.DiscreetWriter;
import dev.firn.cli.project.DocsCommand;
import dev.firn.cli.project.InitCommand;
import dev.firn.cli.project.NewCommand;
import dev.firn.cli.project.UpgradeCommand;
import dev.firn.cli.review.ReviewCommands;
import dev.firn.cli.schema.SchemaCommands;
import dev.firn.cli.sql.ServeCommand;
import dev.firn.cli.sql.SqlCommand;
import dev.firn.failure.Failure;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. */
@Command(
        name = "firn",
        description = "Deploys, runs and checks the orders pipeline, on Snowflake or on this machine.",
        synopsisSubcommandLabel = "COMMAND",
        sortOptions = false,
        footerHeading = "%nExample:%n",
        footer = {"  firn demo", "  firn load --help"})
public final class Firn extends SharedOptions {

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 103,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, order = 104, description = "Show the version.")
    boolean version;

    private Firn() {}

    public static void main(String[] arguments) {
        // The driver logs every failure that it also throws, and so does Flyway.
        if (!List.of(arguments).contains("--verbose")) {
            LogManager.getLogManager().reset();
        }
        PrintWriter out = writer(FileDescriptor.out);
        PrintWriter err = writer(FileDescriptor.err);
        int exit = run(List.of(arguments), out, err);
        // A reader that closes its pipe early, as head does, has what it wanted. A file that is cut short does not.
        if (out.checkError() && Files.isRegularFile(Path.of("/dev/stdout"))) {
            err.println("error: the output could not be written in full. Check that the disk has room.");
            exit = Exit.UNFINISHED.code();
        }
        System.exit(exit);
    }

    /** Runs one command in this process and returns its exit code. Both writers are flushed, not closed. */
    public static int run(List<String> arguments, PrintWriter out, PrintWriter err) {
        CommandLine line = parser(arguments);
        Firn firn = line.getCommand();
        line.setOut(out)
                .setErr(new DiscreetWriter(err))
                .setParameterExceptionHandler((problem, ignored) -> reportUsage(problem))
                .setExecutionExceptionHandler((problem, command, ignored) -> firn.report(problem, command));
        try {
            if (arguments.isEmpty()) {
                line.usage(err);
                return Exit.USAGE.code();
            }
            return line.execute(arguments.stream().map(Firn::shieldComment).toArray(String[]::new));
        } catch (OutOfMemoryError exhausted) {
            err.println("error: Java ran out of memory. Ask for fewer rows, or set FIRN_JAVA_OPTIONS=-Xmx4g.");
            return Exit.UNFINISHED.code();
        } finally {
            out.flush();
            err.flush();
        }
    }

    static CommandLine parser(List<String> arguments) {
        CommandLine line = new CommandLine(new Firn());
        line.getCommandSpec().versionProvider(() -> new String[] {"firn " + Bundle.version()});
        commandsFor(arguments).forEach(line::addSubcommand);
        return line.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100);
    }

    static List<Class<? extends Subcommand>> commands() {
        return Stream.of(
                        PipelineCommands.ALL,
                        DeployCommands.ALL,
                        ReviewCommands.ALL,
                        SchemaCommands.ALL,
                        List.<Class<? extends Subcommand>>of(
                                SqlCommand.class,
                                ServeCommand.class,
                                InitCommand.class,
                                UpgradeCommand.class,
                                NewCommand.class,
                                DocsCommand.class))
                .flatMap(List::stream)
                .toList();
    }

    /** Modelling a command takes reflection, so only the one asked for is built unless all have to be listed. */
    private static List<Class<? extends Subcommand>> commandsFor(List<String> arguments) {
        for (String argument : arguments) {
            if (argument.equals("-h") || argument.equals("--help")) {
                break;
            }
            for (Class<? extends Subcommand> command : commands()) {
                if (command.getAnnotation(Command.class).name().equals(argument)
                        && !followsOption(arguments, argument)) {
                    return List.of(command);
                }
            }
        }
        return commands();
    }

    /** SQL that opens with a {@code --} comment would be taken for an option. */
    private static String shieldComment(String argument) {
        return argument.startsWith("--") && argument.contains("\n") ? " " + argument : argument;
    }

    private static boolean followsOption(List<String> arguments, String argument) {
        int index = arguments.indexOf(argument);
        return index > 0 && List.of("--env", "--project").contains(arguments.get(index - 1));
    }

    private static int reportUsage(ParameterException problem) {
        CommandLine command = problem.getCommandLine();
        PrintWriter err = command.getErr();
        err.println("error: " + problem.getMessage());
        UnmatchedArgumentException.printSuggestions(problem, err);
        err.println("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
        return Exit.USAGE.code();
    }

    private int report(Exception problem, CommandLine command) {
        Subcommand failed = command.getCommand();
        Failure failure = failed.located(failed.explain(Failures.of(problem)));
        command.getOut().flush();
        command.getErr().println(failure.report());
        if (verbose) {
            problem.printStackTrace(command.getErr());
        }
        return Exit.of(failure).code();
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8)), true);
    }
}
