package dev.firn.pipeline;

import dev.firn.warehouse.Rows;
import java.util.List;

/** What the checks found. */
public record Verification(List<CheckResult> checks) {
    /**
     * One check's answer.
     *
     * @param offences how many rows offend; 0 also for a check that could not be run
     * @param remedy what a failure means and what to do about it
     * @param sample the first few offending rows
     */
    public record CheckResult(String name, boolean passed, long offences, String remedy, Rows sample) {
        static CheckResult of(String name, long offences, String remedy, Rows sample) {
            return new CheckResult(name, offences == 0, offences, remedy, sample);
        }

        static CheckResult broken(String name, String explanation) {
            return new CheckResult(name, false, 0, explanation, new Rows(List.of(), List.of()));
        }
    }

    public boolean passed() {
        return checks.stream().allMatch(CheckResult::passed);
    }

    public List<CheckResult> failures() {
        return checks.stream().filter(check -> !check.passed()).toList();
    }

    /** Whether a failed check names {@code firn reprocess} as its remedy. */
    public boolean needsReprocess() {
        return failures().stream().anyMatch(check -> check.remedy().contains("firn reprocess"));
    }
}
