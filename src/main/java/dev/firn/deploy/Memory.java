package dev.firn.deploy;

import dev.firn.sql.Name;
import dev.firn.warehouse.Task;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * What one deploy leaves in the warehouse for the next. Snowflake cannot say who suspended a task, so this is written
 * before anything is suspended, and it is all that a deploy needs to finish the work of one that failed or was killed.
 *
 * @param keepsRootsSuspended the setting that the tasks were last brought in line with
 * @param held roots that are suspended only because of that setting
 * @param paused tasks that {@code firn pause} stopped
 * @param before the tasks as they were before the first attempt of a deploy that has not restored them yet
 * @param applied whether any attempt of that deploy has applied a migration
 * @param changes what was changed and has not reached the dynamic tables yet
 * @param session the one that a deploy works in, until it ends in good order
 * @param stopped what {@code firn pause --all} stopped beside the tasks
 */
record Memory(
        boolean keepsRootsSuspended,
        List<Name> held,
        List<Name> paused,
        Optional<List<Task>> before,
        boolean applied,
        Changes changes,
        Optional<Long> session,
        List<BilledObject> stopped) {
    static final Memory EMPTY =
            new Memory(false, List.of(), List.of(), Optional.empty(), false, Changes.NONE, Optional.empty(), List.of());

    boolean isUnfinished() {
        return before.isPresent() || applied || !changes.isEmpty();
    }

    /** Notes the tasks' states. The first attempt's record stands, except for what someone has started since. */
    Memory beginning(List<Task> tasks) {
        List<Name> started =
                tasks.stream().filter(Task::started).map(Task::name).toList();
        List<Name> stillPaused = without(paused, started);
        List<Task> intended = before.orElse(tasks).stream()
                .map(task -> stillPaused.contains(task.name()) ? task.withStarted(false) : task)
                .map(task ->
                        started.contains(task.name()) || held.contains(task.name()) ? task.withStarted(true) : task)
                .toList();
        return new Memory(
                keepsRootsSuspended, held, stillPaused, Optional.of(intended), applied, changes, session, stopped);
    }

    Memory withSession(Optional<Long> now) {
        return new Memory(keepsRootsSuspended, held, paused, before, applied, changes, now, stopped);
    }

    Memory withStopped(List<BilledObject> now) {
        return new Memory(keepsRootsSuspended, held, paused, before, applied, changes, session, now);
    }

    Memory withApplied() {
        return new Memory(keepsRootsSuspended, held, paused, before, true, changes, session, stopped);
    }

    Memory withChanges(Changes more) {
        return new Memory(keepsRootsSuspended, held, paused, before, applied, changes.and(more), session, stopped);
    }

    Memory tasksRestored(boolean keepsRoots, List<Name> nowHeld, List<Task> tasks) {
        List<Name> existing =
                tasks.stream().map(Task::name).filter(paused::contains).toList();
        return new Memory(keepsRoots, nowHeld, existing, Optional.empty(), applied, changes, session, stopped);
    }

    /** The deploy is over but for the dynamic tables that would not refresh, which the next one tries again. */
    Memory refreshedExcept(Collection<Name> failed) {
        return new Memory(
                keepsRootsSuspended,
                held,
                paused,
                before,
                false,
                new Changes(List.copyOf(failed), false),
                session,
                stopped);
    }

    /** A pause outlasts an unfinished deploy, even for a task that this deploy created. */
    Memory pausing(List<Task> tasks) {
        List<Name> names = tasks.stream().map(Task::name).toList();
        Optional<List<Task>> known = before.map(earlier -> {
            Map<Name, Task> all = new TreeMap<>(TaskSteps.byName(earlier));
            tasks.forEach(task -> all.putIfAbsent(task.name(), task));
            return List.copyOf(all.values());
        });
        return new Memory(
                keepsRootsSuspended,
                without(held, names),
                with(paused, names),
                known,
                applied,
                changes,
                session,
                stopped);
    }

    Memory resuming(List<Name> tasks, List<Name> nowHeld) {
        return new Memory(
                keepsRootsSuspended,
                with(held, nowHeld),
                without(paused, tasks),
                before,
                applied,
                changes,
                session,
                stopped);
    }

    private static List<Name> with(List<Name> names, List<Name> more) {
        TreeSet<Name> all = new TreeSet<>(names);
        all.addAll(more);
        return List.copyOf(all);
    }

    private static List<Name> without(List<Name> names, List<Name> unwanted) {
        return names.stream().filter(name -> !unwanted.contains(name)).toList();
    }
}
