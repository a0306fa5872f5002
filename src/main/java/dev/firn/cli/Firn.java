package dev.firn.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.logging.LogManager;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point, and the options that every command shares. */
@Command(
        name = "firn",
        description = "Deploys, runs and checks the orders pipeline, on Snowflake or on this machine.",
        synopsisSubcommandLabel = "COMMAND",
        sortOptions = false,
        footerHeading = "%nExample:%n",
        footer = {"  firn demo", "  firn load --help"})
public final class Firn {
    /** A message that opens with its severity, or with a place and then its severity. */
    private static final Pattern HAS_SEVERITY = Pattern.compile("error|.*: error \\[");

    @Option(
            names = "--env",
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            order = 100,
            description = "The environment, a file in env/. Default: local.")
    String environment = "local";

    @Option(
            names = "--project",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            order = 101,
            description = "The folder with migrations/ and env/. Default: the current one.")
    @Nullable
    Path project;

    @Option(names = "--verbose", scope = ScopeType.INHERIT, order = 102, description = "Show detail and stack traces.")
    boolean verbose;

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
        new HeadStart().start();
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
        Firn firn = new Firn();
        CommandLine line = new CommandLine(firn);
        line.getCommandSpec().versionProvider(new Version());
        commandsFor(arguments).forEach(line::addSubcommand);
        line.setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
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

    static List<Class<? extends Subcommand>> commands() {
        return Stream.of(PipelineCommands.ALL, DeployCommands.ALL, ReviewCommands.ALL, GeneralCommands.ALL)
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
        Failure failure = problem instanceof Failure known
                ? known
                : command.<Subcommand>getCommand().explain(problem).orElseGet(() -> Failure.of(problem));
        command.getOut().flush();
        String message = failure.getMessage();
        command.getErr().println(HAS_SEVERITY.matcher(message).lookingAt() ? message : "error: " + message);
        if (verbose) {
            problem.printStackTrace(command.getErr());
        }
        return failure.exit().code();
    }

    private static PrintWriter writer(FileDescriptor stream) {
        return new PrintWriter(new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8)), true);
    }
}
