package dev.firn.pipeline;

import dev.firn.sql.Name;
import java.util.List;

/** What a run did, in order. */
public record RunReport(List<Step> steps) {
    /** How a step ended. */
    public enum Outcome {
        SUCCEEDED,
        /** A task whose condition was false. */
        SKIPPED,
        /** A task or a dynamic table that is suspended, or a task whose parent did not succeed. */
        NOT_RUN,
        FAILED
    }

    /**
     * One task's run, or one dynamic table's refresh.
     *
     * @param detail the error, if it failed
     */
    public record Step(Name name, Outcome outcome, String detail) {
        public boolean failed() {
            return outcome == Outcome.FAILED;
        }
    }

    public boolean succeeded() {
        return steps.stream().noneMatch(Step::failed);
    }
}
