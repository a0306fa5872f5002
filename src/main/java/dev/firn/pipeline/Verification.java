package dev.firn.pipeline;

import dev.firn.warehouse.Rows;
import java.util.List;

/** What the checks found. */
public record Verification(List<CheckResult> checks) {
    /** How a check ended. */
    public enum Verdict {
        PASSED,
        /** What it compares has not caught up, and is not yet overdue. */
        NOT_CHECKED,
        FAILED
    }

    /**
     * One check's answer.
     *
     * @param offences how many rows offend; 0 also for a check that could not be run
     * @param remedy what a failure means and what to do about it, or why nothing was checked
     * @param sample the first few offending rows
     */
    public record CheckResult(String name, Verdict verdict, long offences, String remedy, Rows sample) {
        static CheckResult of(String name, long offences, String remedy, Rows sample) {
            return new CheckResult(name, offences == 0 ? Verdict.PASSED : Verdict.FAILED, offences, remedy, sample);
        }

        static CheckResult broken(String name, String explanation) {
            return new CheckResult(name, Verdict.FAILED, 0, explanation, new Rows(List.of(), List.of()));
        }

        static CheckResult notChecked(String name, String explanation) {
            return new CheckResult(name, Verdict.NOT_CHECKED, 0, explanation, new Rows(List.of(), List.of()));
        }

        public boolean passed() {
            return verdict == Verdict.PASSED;
        }
    }

    /** Whether none failed. */
    public boolean passed() {
        return failures().isEmpty();
    }

    public List<CheckResult> failures() {
        return with(Verdict.FAILED);
    }

    public List<CheckResult> with(Verdict verdict) {
        return checks.stream().filter(check -> check.verdict() == verdict).toList();
    }

    /** Whether a failed check names {@code firn reprocess} as its remedy. */
    public boolean needsReprocess() {
        return failures().stream().anyMatch(check -> check.remedy().contains("firn reprocess"));
    }
}
