package dev.firn.cli.review;

import dev.firn.cli.print.BusyLine;
import dev.firn.local.api.Result;
import dev.firn.project.Environment;
import dev.firn.review.base.Base;
import dev.firn.review.base.Throwaway;
import dev.firn.review.rehearsal.Baseline;
import dev.firn.review.rehearsal.Deliveries;
import dev.firn.review.rehearsal.EmptyBuild;
import dev.firn.review.rehearsal.Rehearsal;
import java.time.Duration;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rehearse",
        description =
                "Try the upgrade in throwaway local warehouses, with rows in flight, and show how the data moves.",
        footer = {"  firn rehearse --base origin/main --env prod", "  firn rehearse --base HEAD --data exports/"})
final class RehearseCommand extends ReviewCommand {
    @Option(
            names = "--base",
            paramLabel = "GIT_REF",
            required = true,
            description = "The branch, tag or commit to upgrade from.")
    private String ref = "";

    @Mixin
    private RehearsalOptions options = new RehearsalOptions();

    @Option(names = "--format", paramLabel = "FORMAT", description = "text, markdown, json or html. Default: text.")
    private ReportFormat format = ReportFormat.TEXT;

    @Override
    protected Result review(Throwaway scratch) {
        Environment environment = environment();
        Base base = Base.atRef(environment, ref, scratch);
        Deliveries files = options.files(environment, base);
        try (BusyLine busy = new BusyLine(err(), Duration.ofSeconds(2));
                EmptyBuild empty = new EmptyBuild(environment, base.change(), scratch)) {
            Consumer<String> progress = RehearsalOptions.progress(busy, err());
            progress.accept("Building the base");
            empty.start();
            Baseline baseline = new Baseline(
                    base, environment.name(), files, options.isStrict, options.cache(environment), scratch);
            return Result.of(Rehearsal.run(environment, base, baseline, empty, scratch, progress), format);
        }
    }

    @Override
    protected String failure(String message) {
        return format.failure("Rehearsal", message);
    }
}
