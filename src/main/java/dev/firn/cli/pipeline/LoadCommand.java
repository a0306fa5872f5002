package dev.firn.cli.pipeline;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.cli.print.Terminal;
import dev.firn.failure.Failure;
import dev.firn.intake.ColumnRules;
import dev.firn.intake.Progress;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.ReadOptions.Repeats;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.check.LoadRequest;
import dev.firn.intake.profile.Profile;
import dev.firn.intake.profile.Profiles;
import dev.firn.pipeline.load.FeedLoader;
import dev.firn.pipeline.load.LoadReport;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "load",
        description = "Check files, convert them if need be, stage them and copy them into Bronze.",
        footer = {
            "  firn load orders_export.csv --dry-run",
            "  firn load orders_export.csv --shop outlet",
            "  firn load sales.xlsx --lines --map 'Invoice=order_id' --where 'Type=Sale' --save-as till",
            "  firn load exports/ --map 'Order Total=amount' --date-order dmy --timezone Europe/Berlin"
        })
final class LoadCommand extends Subcommand {
    private static final String DEFAULT_FEED = "orders";

    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "CSV, JSON, Parquet or .xlsx files, or folders of them. They arrive in this order.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--feed", paramLabel = "NAME", description = "The feed, from ops.feeds. Default: orders.")
    private @Nullable String feed;

    @Option(
            names = "--map",
            paramLabel = "THEIRS=OURS",
            description =
                    "Read a column of the file as a column of the feed. THEIRS may be a path, or A+B to join two;"
                            + " OURS may be - to leave it out, or +amount or -amount to add it to a sum or take it off. May be repeated.")
    private List<String> mappings = new ArrayList<>();

    @Option(
            names = "--set",
            paramLabel = "OURS=VALUE",
            description = "A value for a column that the file lacks. May be repeated.")
    private List<String> constants = new ArrayList<>();

    @Option(
            names = "--value",
            paramLabel = "OURS:WORD=NEW",
            description =
                    "Replace a word in a column, as in status:done=PAID. A * in WORD stands for any text. May be repeated.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = "--where",
            paramLabel = "THEIRS=WORD",
            description =
                    "Load only the rows that have this word in that column. Repeat it for more words or more columns.")
    private List<String> conditions = new ArrayList<>();

    @Option(
            names = "--shop",
            paramLabel = "NAME",
            description = "Give these files' orders ids of their own, apart from other shops'.")
    private @Nullable String shop;

    @Option(
            names = "--dry-run",
            description = "Show the orders, rejects, days and revenue that the files hold, and stage nothing.")
    private boolean dryRun;

    @Option(names = "--lines", description = "Rows that share an id are the lines of one order.")
    private boolean lines;

    @Option(names = "--last-wins", description = "Of rows that share an id, the last one counts.")
    private boolean lastWins;

    @Mixin
    private FileFormOptions form;

    @Option(
            names = "--as",
            paramLabel = "NAME",
            description =
                    "Take options from env/profiles/NAME.toml. Default: the one that fits, if a column is missing.")
    private @Nullable String profileName;

    @Option(
            names = "--save-as",
            paramLabel = "NAME",
            description = "After loading, keep these options as that profile.")
    private @Nullable String newProfileName;

    @Option(
            names = "--force",
            description =
                    "Load a file although it was loaded before, all its rows would be rejected, or it seems to be another shop's.")
    private boolean force;

    @Override
    protected Exit run() throws IOException {
        ReadOptions options = form.options().withRules(rules()).withRepeats(repeats());
        Profiles profiles = Profiles.ofProject(project().root());
        Profile named = profileName == null ? null : profiles.named(profileName);
        String target = feed != null ? feed : named != null && named.feed() != null ? named.feed() : DEFAULT_FEED;
        if (newProfileName != null) {
            Profiles.checkName(newProfileName);
            if (!Project.at(projectFolder()).exists()) {
                throw Failure.badInput(
                        "usage", "--save-as writes into a project, and this is none.", "Run `firn init DIR` first.");
            }
        }
        LoadRequest request = new LoadRequest(options, named, profiles.usualFor(target), profiles::all, command());
        Environment environment = environment();
        LoadReport report = dryRun
                ? TrialLoad.print(out(), environment, target, warehouse -> load(warehouse, false, target, request))
                : load(environment, target, request);
        if (newProfileName != null) {
            LoadReport.FileReport first = report.files().get(0);
            Path saved = profiles.save(new Profile(
                    newProfileName,
                    target,
                    first.profile().map(Profile::landmarks).orElse(List.of()),
                    first.profile()
                            .map(base -> options.over(base.options()))
                            .orElse(options)
                            .over(first.conventions())));
            out().println("Saved these options in " + project().display(saved) + ".");
        }
        return Exit.OK;
    }

    private LoadReport load(Environment environment, String target, LoadRequest request) {
        try (Warehouse warehouse = connect(environment)) {
            LoadReport report = load(warehouse, environment.compressesUploads(), target, request);
            report.lines().forEach(out()::println);
            return report;
        }
    }

    private LoadReport load(Warehouse warehouse, boolean compresses, String target, LoadRequest request) {
        try (LoadProgress bar = new LoadProgress(err())) {
            return new FeedLoader(warehouse, Terminal.isAttached() ? bar : Progress.NONE, compresses)
                    .load(target, files, request, force);
        }
    }

    /** This command again, without what concerns the reading of files. */
    private String command() {
        boolean isHere = projectFolder().equals(Path.of("").toAbsolutePath());
        return "firn load"
                + (isHere ? "" : " --project " + Text.shellWord(projectFolder().toString()))
                + (environmentName().equals("local") ? "" : " --env " + Text.shellWord(environmentName()))
                + (feed == null ? "" : " --feed " + Text.shellWord(feed)) + (dryRun ? " --dry-run" : "");
    }

    @Override
    public Failure explain(Failure failure) {
        return failure instanceof RefusedFileException ? failure.withDetail("Nothing was loaded.") : failure;
    }

    private @Nullable Repeats repeats() {
        if (lines && lastWins) {
            throw Failure.badInput("usage", "--lines adds rows up and --last-wins keeps one of them.", "Choose one.");
        }
        return lines ? Repeats.LINES : lastWins ? Repeats.LAST_WINS : null;
    }

    /** A header or a value may hold an equals sign; a feed's column cannot. */
    private ColumnRules rules() {
        Map<String, Map<String, String>> replacements = new LinkedHashMap<>();
        pairs("--value", words, "([^:=]+:.*)=(.*)", "status:done=PAID")
                .forEach((word, replacement) -> replacements
                        .computeIfAbsent(word.substring(0, word.indexOf(':')), column -> new LinkedHashMap<>())
                        .put(word.substring(word.indexOf(':') + 1), replacement));
        Map<String, List<String>> filters = new LinkedHashMap<>();
        for (String condition : conditions) {
            pairs("--where", List.of(condition), "(.+?)=(.*)", "Type=Payment").forEach((theirs, word) -> {
                String same = filters.keySet().stream()
                        .filter(theirs::equalsIgnoreCase)
                        .findFirst()
                        .orElse(theirs);
                filters.computeIfAbsent(same, unused -> new ArrayList<>()).add(word);
            });
        }
        if (shop != null && Text.isAbsent(Text.tidy(shop))) {
            throw Failure.badInput("usage", "--shop has no name.", "Write --shop outlet, or leave it out.");
        }
        return new ColumnRules(
                pairs("--map", mappings, "(.*)=(.*)", "Their Column=ours"),
                pairs(
                        "--set",
                        Stream.concat(
                                        constants.stream(),
                                        Stream.ofNullable(shop).map(name -> "shop=" + name))
                                .toList(),
                        "(.*?)=(.*)",
                        "ours=value"),
                replacements,
                filters);
    }

    private static Map<String, String> pairs(String option, List<String> given, String form, String example) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : given) {
            Matcher parts = Pattern.compile(form, Pattern.DOTALL).matcher(pair);
            if (!parts.matches()) {
                throw Failure.badInput(
                        "usage", option + " " + pair + " is incomplete.", "Write " + option + " '" + example + "'.");
            }
            if (pairs.put(parts.group(1), parts.group(2)) != null) {
                throw Failure.badInput("usage", option + " names " + parts.group(1) + " twice.", "Keep one.");
            }
        }
        return pairs;
    }
}
