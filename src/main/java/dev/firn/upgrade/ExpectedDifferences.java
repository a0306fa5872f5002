package dev.firn.upgrade;

import dev.firn.failure.Failure;
import dev.firn.feed.FileEdits;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.review.base.Base;
import dev.firn.review.base.Throwaway;
import dev.firn.review.rehearsal.Declarations;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Rehearses an upgrade that is not committed yet, and writes the {@code firn:expect} comments that the gate asks of it.
 * Which those are depends on the owner's tables and settings, so no release could list them beforehand.
 */
public final class ExpectedDifferences {
    /** Those that the gate is run with: by hand, and in the pipeline. */
    private static final List<String> ENVIRONMENTS = List.of("local", "prod");

    private static final String REASON = "Comes with the upgrade to Firn ";

    private ExpectedDifferences() {}

    public static void declare(Project project, String version, UpgradeReport report, Consumer<String> progress) {
        for (String name : ENVIRONMENTS) {
            if (project.environmentNames().contains(name)) {
                progress.accept("Rehearsing the upgrade with the settings of " + name);
                try (Throwaway scratch = new Throwaway()) {
                    declare(project.environment(name), version, report, scratch);
                } catch (Failure failure) {
                    report.note("It was not rehearsed for %s: %s".formatted(name, failure.diagnosis()));
                }
            }
        }
    }

    private static void declare(Environment environment, String version, UpgradeReport report, Throwaway scratch) {
        Base base = Base.atRef(environment, "HEAD", scratch);
        if (base.project().isEmpty() || base.change().pending().isEmpty()) {
            return;
        }
        Declarations found =
                Declarations.find(environment, base.change(), base.project().get(), scratch, step -> {});
        found.faults()
                .forEach(fault -> report.note("The rehearsal for %s fails at %s".formatted(environment.name(), fault)));
        if (!found.names().isEmpty()) {
            Path file = environment.project().root().resolve(environment.fileName());
            // An earlier upgrade's excuse nothing any more.
            String kept = Project.text(file).replaceAll("(?m)^# firn:expect .*" + REASON + ".*\n?", "");
            FileEdits edits = new FileEdits(environment.project());
            edits.put(
                    file,
                    found.names().stream()
                            .map(name -> "# firn:expect %s %s%s.\n".formatted(name, REASON, version))
                            .collect(Collectors.joining("", kept.stripTrailing() + "\n\n", "")));
            edits.write();
            report.record(environment.fileName(), "changed");
            report.note("%s declares that these differ afterwards. The check shows how: %s."
                    .formatted(environment.fileName(), String.join(", ", found.names())));
        }
    }
}
