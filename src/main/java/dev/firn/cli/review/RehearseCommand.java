package dev.firn.cli.review;

import dev.firn.cli.print.BusyLine;
import dev.firn.cli.print.Terminal;
import dev.firn.project.Environment;
import dev.firn.review.base.Base;
import dev.firn.review.base.Throwaway;
import dev.firn.review.rehearsal.Baseline;
import dev.firn.review.rehearsal.Deliveries;
import dev.firn.review.rehearsal.EmptyBuild;
import dev.firn.review.rehearsal.Rehearsal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "rehearse",
        description =
                "Try the upgrade in throwaway local warehouses, with rows in flight, and show how the data moves.",
        footer = {
            "  firn rehearse --strict --base origin/main --env prod",
            "  firn rehearse --base HEAD --data exports/"
        })
final class RehearseCommand extends ReviewCommand {
    @Option(
            names = "--base",
            paramLabel = "GIT_REF",
            required = true,
            description = "The branch, tag or commit to upgrade from.")
    private String ref = "";

    @Option(names = "--data", paramLabel = "DIR", description = "Use these files. Default: the project's samples.")
    private @Nullable Path data;

    @Option(
            names = "--strict",
            description = "Add rows made to hurt, and fail on any difference that the change does not declare.")
    private boolean isStrict;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text, markdown, json or html. Default: text.")
    private ReportFormat format = ReportFormat.TEXT;

    @Override
    protected Result review(Throwaway scratch) {
        Environment environment = environment();
        Base base = Base.atRef(environment, ref, scratch);
        Deliveries files = data == null
                ? Deliveries.ofSamples(environment.project())
                : Deliveries.ofFolder(data, base.change().head());
        try (BusyLine busy = new BusyLine(err(), Duration.ofSeconds(2));
                EmptyBuild empty = new EmptyBuild(environment, scratch)) {
            Consumer<String> progress = step -> {
                busy.wipe();
                err().println(step);
                if (Terminal.isAttached()) {
                    busy.start("");
                }
            };
            progress.accept("Building the base");
            empty.start();
            Baseline baseline = new Baseline(base, environment.name(), files, isStrict, scratch);
            return Result.of(Rehearsal.run(environment, base, baseline, empty, scratch, progress), format);
        }
    }

    @Override
    protected String failure(String message) {
        return format.failure("Rehearsal", message);
    }
}
