package dev.firn.local.task;

import dev.firn.local.store.Entry;
import dev.firn.local.store.Stored;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task's links and whether it is started.
 *
 * @param parents task ids; replacing or dropping a task cuts the links to it
 * @param finalizes the id of the root whose finalizer this is, or zero
 * @param failures runs that have failed in a row
 * @param version counts the times that a root was resumed
 */
@Stored("task_state(parents, finalizes, started, suspended_reason, suspended_on, next_run, failures, version)")
record TaskState(
        List<Long> parents,
        long finalizes,
        boolean started,
        @Nullable String suspendedReason,
        @Nullable Instant suspendedOn,
        @Nullable Instant nextRun,
        int failures,
        int version) {
    static final TaskState NEW = new TaskState(List.of(), 0, false, null, null, null, 0, 0);

    static TaskState of(Entry task) {
        return task.get(TaskState.class);
    }

    boolean root() {
        return parents.isEmpty() && finalizes == 0;
    }

    TaskState linked(List<Long> newParents, long newFinalizes) {
        return new TaskState(
                newParents, newFinalizes, started, suspendedReason, suspendedOn, nextRun, failures, version);
    }

    TaskState resumed(@Nullable Instant next) {
        return new TaskState(parents, finalizes, true, suspendedReason, suspendedOn, next, 0, version + 1);
    }

    TaskState suspended(String reason, Instant at) {
        return new TaskState(parents, finalizes, false, reason, at, null, failures, version);
    }

    TaskState due(@Nullable Instant next) {
        return new TaskState(parents, finalizes, started, suspendedReason, suspendedOn, next, failures, version);
    }

    TaskState failed(int inARow) {
        return new TaskState(parents, finalizes, started, suspendedReason, suspendedOn, nextRun, inARow, version);
    }
}
