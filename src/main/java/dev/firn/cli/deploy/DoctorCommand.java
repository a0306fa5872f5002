package dev.firn.cli.deploy;

import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.cli.print.Format;
import dev.firn.cli.print.FormatOption;
import dev.firn.doctor.Diagnosis;
import dev.firn.doctor.Doctor;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "doctor",
        description = {
            "Check that an environment has what the migrations need, and behaves as Firn assumes.",
            "Run it as the role that deploys. It works in a scratch schema, which it removes."
        },
        footer = {"  firn doctor --env dev", "  firn doctor --env dev --format json > doctor.json"})
final class DoctorCommand extends Subcommand {
    private static final String INDENT = " ".repeat(11);

    @Mixin
    private FormatOption format = new FormatOption();

    @Override
    protected Exit run() {
        boolean isLive = format.value() == Format.TABLE;
        Diagnosis diagnosis = Doctor.examine(environment(), isLive ? this::print : result -> {}, this::warn);
        switch (format.value()) {
            case TABLE ->
                out().printf(
                                "%n%d hold, %d differ, %d not tried. %s%n",
                                diagnosis.count(Diagnosis.Outcome.HOLDS),
                                diagnosis.count(Diagnosis.Outcome.DIFFERS),
                                diagnosis.count(Diagnosis.Outcome.NOT_TRIED),
                                diagnosis.passed()
                                        ? "Nothing found stands in the way of a deploy to " + environmentName() + "."
                                        : "Mend what differs before you deploy.");
            case JSON -> out().println(diagnosis.json());
            case CSV ->
                format.print(
                        out(),
                        List.of("id", "outcome", "required", "claim", "dependents", "observed", "remedy", "statement"),
                        diagnosis.probes().stream().map(DoctorCommand::cells).toList());
        }
        if (!diagnosis.signedIn()) {
            return Exit.UNFINISHED;
        }
        return diagnosis.passed() ? Exit.OK : Exit.FINDING;
    }

    private void print(Diagnosis.Result result) {
        out().printf("%-9s  %s: %s%n", result.outcome().words(), result.id(), result.claim());
        result.observed().ifPresent(observed -> out().println(INDENT + observed));
        boolean isHarmless = result.outcome() == Diagnosis.Outcome.DIFFERS && !result.required();
        out().println(INDENT + "Depends on it: " + result.dependents() + "."
                + (isHarmless ? " It does not stop a deploy." : ""));
        result.remedy().ifPresent(remedy -> out().println(INDENT + "Next: " + remedy));
        result.statement().ifPresent(sql -> out().println(INDENT + "An administrator runs: " + sql));
        out().flush();
    }

    private static List<?> cells(Diagnosis.Result result) {
        return Arrays.asList(
                result.id(),
                result.outcome().words(),
                result.required(),
                result.claim(),
                result.dependents(),
                result.observed().orElse(null),
                result.remedy().orElse(null),
                result.statement().orElse(null));
    }
}
