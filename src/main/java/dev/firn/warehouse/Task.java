package dev.firn.warehouse;

import dev.firn.sql.Name;
import java.util.List;
import java.util.Optional;

/**
 * A task as SHOW TASKS has it. Names are {@code schema.task}.
 *
 * @param id changes when the task is replaced, and only then
 * @param suspendedReason why it was last suspended; it stays set after a resume
 * @param finalizes the root whose finalizer this is
 * @param inGraphObject whether it belongs to one of Snowflake's preview TASK GRAPH objects
 */
public record Task(
        Name name,
        String id,
        boolean started,
        Optional<String> suspendedReason,
        List<Name> parents,
        Optional<Name> finalizes,
        Optional<String> schedule,
        Optional<String> condition,
        boolean inGraphObject) {

    /** A root or a standalone task. A finalizer has no parents either, but is not one. */
    public boolean isRoot() {
        return parents.isEmpty() && finalizes.isEmpty();
    }

    /** Whether anything but EXECUTE TASK would ever run it. Snowflake refuses to resume a task otherwise. */
    public boolean canStart() {
        return !isRoot() || schedule.isPresent() || condition.isPresent();
    }

    public boolean isSuspendedByErrors() {
        return !started && suspendedReason.equals(Optional.of("SUSPENDED_DUE_TO_ERRORS"));
    }

    /** The same task, started, or suspended as a person would. */
    public Task withStarted(boolean state) {
        Optional<String> reason = state ? Optional.empty() : Optional.of("USER_SUSPENDED");
        return new Task(name, id, state, reason, parents, finalizes, schedule, condition, inGraphObject);
    }
}
