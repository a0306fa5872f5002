package dev.firn.cli.review;

import dev.firn.failure.Failure;
import dev.firn.project.Environment;
import dev.firn.review.base.Base;
import dev.firn.review.base.Throwaway;
import dev.firn.review.rehearsal.Baseline;
import dev.firn.review.rehearsal.Deliveries;
import dev.firn.review.rehearsal.Rehearsal;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "rehearse",
        description =
                "Try the upgrade in throwaway local warehouses, with rows in flight, and show how the data moves.",
        footer = {"  firn rehearse --base origin/main", "  firn rehearse --base HEAD --data exports/"})
final class RehearseCommand extends ReviewCommand {
    @Option(
            names = "--base",
            paramLabel = "GIT_REF",
            required = true,
            description = "The branch, tag or commit to upgrade from.")
    private String ref = "";

    @Option(names = "--data", paramLabel = "DIR", description = "Use these files. Default: the project's samples.")
    private @Nullable Path data;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text, markdown or json. Default: text.")
    private ReportFormat format = ReportFormat.TEXT;

    @Override
    Result review(Throwaway scratch) {
        Environment environment = project().withVariables(Map.of()).environment(environmentName());
        if (!environment.isLocal()) {
            throw Failure.badInput(
                    "usage",
                    "a rehearsal runs on the local engine, and %s is not a local environment."
                            .formatted(environment.name()),
                    "Leave out --env.");
        }
        Base base = Base.atRef(environment, ref, scratch);
        Deliveries files = data == null
                ? Deliveries.ofSamples(environment.project())
                : Deliveries.ofFolder(data, base.change().head());
        err().println("Building the base");
        Baseline baseline = Baseline.build(base, environment.name(), files, scratch);
        return Result.of(Rehearsal.run(environment, base, baseline, scratch, err()::println), format);
    }

    @Override
    String failure(String message) {
        return format.failure("Rehearsal", message);
    }
}
