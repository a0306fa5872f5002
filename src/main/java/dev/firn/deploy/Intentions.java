package dev.firn.deploy;

import dev.firn.warehouse.LockRow;
import dev.firn.warehouse.Task;
import java.util.List;
import java.util.Optional;

/**
 * What the next deploy will take the tasks' states to be, given what earlier deploys remember.
 *
 * @param keptRootsSuspended the setting that the tasks were last brought in line with
 * @param tasks started if they run, or would but for that setting or an unfinished deploy
 */
public record Intentions(boolean keptRootsSuspended, List<Task> tasks) {
    public static Intentions of(Optional<LockRow> lock, List<Task> tasks) {
        Memory memory = lock.flatMap(LockRow::memory).map(MemoryFormat::read).orElse(Memory.EMPTY);
        return new Intentions(
                memory.keepsRootsSuspended(), memory.beginning(tasks).before().orElseThrow());
    }
}
