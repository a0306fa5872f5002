package dev.firn.review.rehearsal;

import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.review.base.Base;
import dev.firn.review.base.BaseCache;
import dev.firn.review.base.Throwaway;
import dev.firn.review.lint.Finding;
import dev.firn.review.model.Change;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What a strict rehearsal wants a change to declare, for a command that writes the change.
 *
 * @param names each needs a {@code firn:expect}
 * @param faults what would fail the rehearsal even then
 */
public record Declarations(List<String> names, List<String> faults, boolean needsReprocess) {

    /** Rehearses to the end, as if every difference were declared. The environment is the change's. */
    public static Declarations find(
            Environment environment, Change change, Project before, Throwaway scratch, Consumer<String> progress) {
        Base base = new Base(
                "", change, Optional.of(before), Optional.empty(), Optional.empty(), List.of(), List.of(), List.of());
        try (EmptyBuild empty = new EmptyBuild(environment, change, scratch)) {
            progress.accept("Building the base");
            empty.start();
            Baseline baseline = new Baseline(
                    base,
                    environment.name(),
                    Deliveries.ofSamples(environment.project()),
                    true,
                    BaseCache.NONE,
                    scratch);
            RehearsalReport report = Rehearsal.run(environment, base, baseline, empty, scratch, progress);
            return new Declarations(
                    report.differences().stream()
                            .filter(difference -> difference.reason().isEmpty())
                            .map(RehearsalReport.Noted::declaration)
                            .distinct()
                            .toList(),
                    report.faults().stream()
                            .filter(fault -> !fault.stage().equals("undeclared"))
                            .map(fault -> fault.stage() + ": " + fault.message())
                            .toList(),
                    report.reprocessed().isPresent());
        }
    }

    /** The statements that need {@code firn:allow unchecked}. This takes no rehearsal. */
    public static List<Finding> unchecked(Change change) {
        return Unchecked.in(change).stream()
                .filter(Unchecked::isOpen)
                .map(statement -> new Finding(
                        "unchecked",
                        statement.path(),
                        statement.line(),
                        1,
                        statement.description(),
                        Optional.empty(),
                        "",
                        "",
                        "",
                        Optional.empty()))
                .toList();
    }
}
