package dev.firn.review.rehearsal;

import dev.firn.pipeline.RunReport;
import dev.firn.pipeline.Verification;
import dev.firn.pipeline.Verification.CheckResult;
import dev.firn.review.model.Change;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.sql.ObjectKind;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Picks, from the tasks, refreshes and checks that fail after an upgrade, those that the change must answer for. */
final class FailureJudge {
    private final Change change;
    private final Set<Id> edited;
    private final Baseline baseline;
    private final SetAside setAside;
    private final Predicate<String> holdsOnFiles;
    private final Set<String> notes = new LinkedHashSet<>();
    private final Map<String, Difference> differences = new TreeMap<>();

    /** The predicate says whether a check passes when there are no made-up rows. */
    FailureJudge(Change change, Set<Id> edited, Baseline baseline, SetAside setAside, Predicate<String> holdsOnFiles) {
        this.change = change;
        this.edited = edited;
        this.baseline = baseline;
        this.setAside = setAside;
        this.holdsOnFiles = holdsOnFiles;
    }

    List<RunReport.Step> newAmong(List<RunReport.Step> failures, BaseOutcome before) {
        return failures.stream()
                .filter(step -> {
                    Id task = Id.of(ObjectKind.TASK, step.name());
                    return !setAside.excuses(
                            change.upgrade().end().has(task) ? task : Id.relation(step.name()),
                            step.detail(),
                            before.failing().contains(step.name()));
                })
                .toList();
    }

    List<CheckResult> newAmong(Verification checks, BaseOutcome before) {
        return checks.failures().stream()
                .filter(check -> !isExcused(check, before.offences().getOrDefault(check.name(), -1L)))
                .toList();
    }

    /** Made-up rows may be more than the base can take, and they break rules of the business on purpose. */
    private boolean isExcused(CheckResult check, long inBase) {
        Optional<Id> id = Names.parse(check.name())
                .map(Id::relation)
                .filter(change.upgrade().end()::has);
        if (check.offences() == 0 && id.isPresent()) {
            return setAside.excuses(id.get(), check.remedy(), inBase == 0);
        }
        if (!baseline.makesUpRows) {
            return false;
        }
        if (check.offences() <= inBase) {
            notes.add("What %s finds in the base too, given made-up rows.".formatted(check.name()));
            return true;
        }
        // One that a rebuild would mend compares the pipeline with itself, and must hold on any rows.
        if (id.filter(edited::contains).isEmpty()
                || new Verification(List.of(check)).needsReprocess()
                || !holdsOnFiles.test(check.name())) {
            return false;
        }
        String offences = Names.count(check.offences(), "offence");
        if (change.base().objects().has(id.orElseThrow())) {
            differences.put(
                    check.name(),
                    Difference.of(
                            check.name(),
                            "check",
                            "The check %s finds %s among the made-up rows, and found %d."
                                    .formatted(check.name(), offences, Math.max(0, inBase))));
        } else {
            notes.add("The %s that %s finds among the made-up rows, which are extreme on purpose."
                    .formatted(offences, check.name()));
        }
        return true;
    }

    Set<String> notes() {
        return notes;
    }

    Collection<Difference> differences() {
        return differences.values();
    }
}
