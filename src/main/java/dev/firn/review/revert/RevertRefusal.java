package dev.firn.review.revert;

import dev.firn.failure.Failure;
import dev.firn.review.report.PlainText;
import dev.firn.review.schemafolder.KeptPlaceholders;
import dev.firn.schema.ddl.DdlStep;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;

/** Why a commit is not reverted. */
final class RevertRefusal {

    private RevertRefusal() {}

    static Failure of(String id, String reason, Collection<String> details, String remedy) {
        return Failure.badInput(
                id,
                "nothing was written: " + reason
                        + details.stream()
                                .distinct()
                                .map(line -> "\n  " + PlainText.printable(line))
                                .collect(Collectors.joining()),
                remedy);
    }

    static Failure builtOn(Collection<String> details) {
        return of(
                "built-on",
                "later changes build on this commit.",
                details,
                "Revert the later commits first, newest first, or write the migration by hand.");
    }

    static Failure impossible(Collection<String> details) {
        return of(
                "not-revertible",
                "this commit cannot be undone safely.",
                details,
                "Write the way back by hand, with `firn new migration`.");
    }

    /** Refuses steps that cannot be written, or that would replace what holds rows or a position. */
    static void requireSafe(List<DdlStep> steps, KeptPlaceholders placeholders) {
        List<String> reasons = steps.stream()
                .filter(step -> step.risk().compareTo(DdlStep.Risk.REPLACES_STATE) >= 0)
                .map(step -> placeholders.restoreWords(step.note()))
                .toList();
        if (!reasons.isEmpty()) {
            throw impossible(reasons);
        }
    }
}
