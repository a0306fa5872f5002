package dev.firn.cli;

import dev.firn.intake.Progress;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.ReadOptions.DateOrder;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.RefusedFileException;
import dev.firn.pipeline.load.FeedLoader;
import dev.firn.pipeline.load.LoadFailedException;
import dev.firn.pipeline.load.LoadReport;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "load",
        description = "Check files, convert them if need be, stage them and copy them into Bronze.",
        footer = {
            "  firn load orders.csv",
            "  firn load exports/ --map 'Order Total=amount' --date-order dmy --timezone Europe/Berlin"
        })
final class LoadCommand extends Subcommand {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "CSV files, plain or gzip, or folders of them. They arrive in this order.")
    private List<Path> files = new ArrayList<>();

    @Option(names = "--feed", paramLabel = "NAME", description = "The feed, from ops.feeds. Default: orders.")
    private String feed = "orders";

    @Option(
            names = "--map",
            paramLabel = "THEIRS=OURS",
            description = "Read a column of the file as a column of the feed. May be repeated.")
    private List<String> mappings = new ArrayList<>();

    @Option(
            names = "--date-order",
            paramLabel = "dmy|mdy",
            description = "Whether 05/02/2026 has the day or the month first. Default: as the file shows.")
    private @Nullable DateOrder dateOrder;

    @Option(
            names = "--decimal",
            paramLabel = "point|comma",
            description = "The decimal mark. Default: as the file shows.")
    private @Nullable DecimalMark decimal;

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "For files without a byte-order mark. Default: UTF-8, UTF-16 or Windows-1252.")
    private @Nullable String encoding;

    @Option(
            names = "--timezone",
            paramLabel = "ZONE",
            description = "The zone of times that state no offset, such as Europe/Berlin. Default: UTC.")
    private String timezone = "UTC";

    @Option(names = "--force", description = "Load a file again although it was loaded before.")
    private boolean force;

    @Override
    Exit run() {
        ReadOptions options = new ReadOptions(mapping(), dateOrder, decimal, charset(), zone());
        LoadReport report;
        try (Warehouse warehouse = connect();
                LoadProgress bar = new LoadProgress(err())) {
            report = new FeedLoader(warehouse, LoadProgress.isTerminal() ? bar : Progress.NONE)
                    .load(feed, files, options, force);
        }
        report.lines().forEach(out()::println);
        return Exit.OK;
    }

    @Override
    Optional<Failure> explain(Exception problem) {
        if (problem instanceof RefusedFileException refusal) {
            return Optional.of(new Failure(Exit.USAGE, refusal.getMessage() + "\n  Nothing was loaded."));
        }
        if (problem instanceof LoadFailedException) {
            return Optional.of(new Failure(Exit.UNFINISHED, problem));
        }
        if (problem instanceof WarehouseException refusal && refusal.isMissingObject()) {
            return Optional.of(new Failure(
                    Exit.USAGE,
                    refusal.getMessage() + "\nThe pipeline may not be deployed. Run `firn migrate --env "
                            + environmentName() + "` first."));
        }
        return Optional.empty();
    }

    private Map<String, String> mapping() {
        Map<String, String> mapping = new LinkedHashMap<>();
        for (String pair : mappings) {
            // A header may hold an equals sign; a feed's column cannot.
            int equals = pair.lastIndexOf('=');
            if (equals < 0) {
                throw new Failure(Exit.USAGE, "--map " + pair + " has no '='. Write --map 'Their Column=ours'.");
            }
            if (mapping.put(pair.substring(0, equals), pair.substring(equals + 1)) != null) {
                throw new Failure(Exit.USAGE, "--map names " + pair.substring(0, equals) + " twice. Keep one.");
            }
        }
        return mapping;
    }

    private @Nullable Charset charset() {
        try {
            return encoding == null ? null : Charset.forName(encoding);
        } catch (IllegalArgumentException unknown) {
            throw new Failure(
                    Exit.USAGE,
                    "--encoding " + encoding + " is not a known encoding. Try utf-8, windows-1252 or shift_jis.");
        }
    }

    private ZoneId zone() {
        try {
            return ZoneId.of(timezone);
        } catch (DateTimeException unknown) {
            throw new Failure(
                    Exit.USAGE,
                    "--timezone " + timezone + " is not a known zone. Give a name such as America/New_York, or an"
                            + " offset such as +05:30.");
        }
    }
}
