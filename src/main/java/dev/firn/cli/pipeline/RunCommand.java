package dev.firn.cli.pipeline;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.cli.print.BusyLine;
import dev.firn.cli.print.Format;
import dev.firn.cli.print.FormatOption;
import dev.firn.cli.print.Terminal;
import dev.firn.failure.Failure;
import dev.firn.pipeline.RunReport;
import dev.firn.pipeline.Runner;
import dev.firn.project.Environment;
import dev.firn.warehouse.Warehouse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Run the task graphs now, ingestion first, then refresh the dynamic tables.",
        footer = {"  firn run", "  firn run merge_orders --env dev"})
final class RunCommand extends Subcommand {
    @Parameters(paramLabel = "ROOT", description = "The root tasks to run. Default: all.")
    private List<String> roots = new ArrayList<>();

    @Mixin
    private FormatOption format = new FormatOption();

    @Override
    protected Exit run() {
        Environment environment = environment();
        boolean isLive = format.value() == Format.TABLE;
        RunReport report;
        try (Warehouse warehouse = connect(environment);
                BusyLine busy = new BusyLine(err(), Duration.ofSeconds(2))) {
            Consumer<String> starting = isLive && Terminal.isAttached() ? busy::start : ignored -> {};
            report = new Runner(warehouse, environment).announcing(starting).run(roots, step -> {
                busy.wipe();
                if (isLive) {
                    PipelineReports.print(out(), step);
                }
            });
        }
        if (!isLive) {
            format.print(
                    out(),
                    List.of("name", "outcome", "detail"),
                    report.steps().stream()
                            .map(step -> List.of(step.name().display(), PipelineReports.outcome(step), step.detail()))
                            .toList());
        }
        if (!report.succeeded()) {
            throw Failure.finding(
                    "step-failed", "a step failed.", "What it had to do is still waiting: see `firn status`.");
        }
        return Exit.OK;
    }
}
