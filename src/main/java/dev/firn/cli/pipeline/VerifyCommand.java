package dev.firn.cli.pipeline;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.cli.print.Format;
import dev.firn.cli.print.FormatOption;
import dev.firn.pipeline.Verification;
import dev.firn.pipeline.Verifier;
import dev.firn.project.Environment;
import dev.firn.warehouse.Warehouse;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "verify",
        description = "Compare Silver with a rebuild from Bronze, and Gold with Silver.",
        footer = "  firn verify --env prod")
final class VerifyCommand extends Subcommand {
    @Mixin
    private FormatOption format = new FormatOption();

    @Override
    protected Exit run() {
        Environment environment = environment();
        Verification verification;
        try (Warehouse warehouse = connect(environment)) {
            verification = new Verifier(warehouse, environment).verify();
        }
        if (format.value() == Format.TABLE) {
            PipelineReports.print(out(), verification);
        } else {
            format.print(
                    out(),
                    List.of("check", "passed", "offences", "remedy"),
                    verification.checks().stream()
                            .map(check -> Arrays.asList(
                                    check.name(),
                                    check.verdict() == Verification.Verdict.NOT_CHECKED ? null : check.passed(),
                                    check.offences(),
                                    check.passed() ? null : check.remedy()))
                            .toList());
        }
        return verification.passed() ? Exit.OK : Exit.FINDING;
    }
}
