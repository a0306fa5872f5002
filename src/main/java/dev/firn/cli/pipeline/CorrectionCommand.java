package dev.firn.cli.pipeline;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.cli.print.FormatOption;
import dev.firn.intake.profile.Profiles;
import dev.firn.pipeline.Correction;
import dev.firn.pipeline.Corrections;
import dev.firn.pipeline.load.ColumnFills;
import dev.firn.project.Environment;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The two commands that put Silver right. */
abstract class CorrectionCommand extends Subcommand {
    @Option(names = "--dry-run", description = "Print how many rows would change, and change none.")
    private boolean dryRun;

    @Mixin
    private FormatOption format = new FormatOption();

    abstract Correction correct(Warehouse warehouse, Corrections corrections, boolean dryRun) throws IOException;

    @Override
    protected final Exit run() throws IOException {
        Environment environment = environment();
        try (Warehouse warehouse = connect(environment)) {
            Correction correction = correct(warehouse, new Corrections(warehouse, environment), dryRun);
            PipelineReports.print(out(), err(), format.value(), correction, dryRun);
        }
        return Exit.OK;
    }

    @Command(
            name = "reprocess",
            description =
                    "Bring Silver in line with Bronze under today's rules, fill new columns from the loaded files, and replace stale streams.",
            footer = "  firn reprocess --dry-run --env prod")
    static final class Reprocess extends CorrectionCommand {
        @Option(names = "--accept-loss", description = "Go on although Bronze has lost rows. Silver loses them too.")
        private boolean acceptsLoss;

        @Override
        Correction correct(Warehouse warehouse, Corrections corrections, boolean dryRun) throws IOException {
            try (ColumnFills fills =
                    new ColumnFills(warehouse, Profiles.ofProject(project().root()))) {
                List<String> notes = new ArrayList<>(fills.find());
                Correction correction = corrections.reprocess(dryRun, acceptsLoss);
                notes.addAll(correction.notes());
                return new Correction(correction.tables(), notes);
            }
        }
    }

    @Command(
            name = "retract",
            description = "Take a loaded file back, as if it had never arrived. Bronze keeps its rows.",
            footer = "  firn retract orders-monday.csv --dry-run")
    static final class Retract extends CorrectionCommand {
        @Parameters(paramLabel = "FILE", description = "As status lists it, or by its original name if that is unique.")
        private String file = "";

        @Override
        Correction correct(Warehouse warehouse, Corrections corrections, boolean dryRun) {
            return corrections.retract(file, dryRun);
        }
    }
}
