package dev.firn.deploy;

import dev.firn.deploy.TaskSteps.Action;
import dev.firn.deploy.TaskSteps.Orphan;
import dev.firn.deploy.TaskSteps.Outcome;
import dev.firn.deploy.TaskSteps.Step;
import dev.firn.project.Migration;
import dev.firn.sql.Name;
import dev.firn.warehouse.LockRow;
import dev.firn.warehouse.Locks;
import dev.firn.warehouse.Task;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Stops the pipeline for a deploy and starts it again. Each intention is in the warehouse before it is acted on, and
 * is crossed off only afterwards, so the process can die between any two statements.
 */
final class PipelinePause {
    private final Target target;
    private final DeployLock lock;
    private Memory memory;
    private boolean begun;

    PipelinePause(Target target, DeployLock lock, Memory memory) {
        this.target = target;
        this.lock = lock;
        this.memory = memory;
    }

    /** Whether there is work even for a deploy that applies nothing. */
    boolean hasLeftovers() {
        return memory.isUnfinished()
                || memory.keepsRootsSuspended() != target.settings().keepsRootsSuspended();
    }

    /**
     * Snowflake goes on with a statement whose client has died, and it would run beside this deploy's.
     *
     * @see <a href="https://docs.snowflake.com/en/sql-reference/functions/system_cancel_all_queries">SYSTEM$CANCEL_ALL_QUERIES</a>
     */
    void cancelPredecessor(Warehouse warehouse) {
        memory.session().ifPresent(session -> {
            String earlier = "session " + session + ", of a deploy that did not end";
            try {
                warehouse.execute("select system$cancel_all_queries(" + session + ")");
                target.progress().accept("Cancelled whatever still ran in " + earlier);
            } catch (WarehouseException e) {
                e.rethrowIfUnreachable();
                // A session that has ended cannot be told from one that this role may not touch.
                target.progress()
                        .accept("warning: could not cancel the statements of " + earlier + ": " + e.getMessage());
            }
        });
    }

    /** Notes that nothing of this deploy is running. Without the lock, the record is its new holder's. */
    void leave(Warehouse warehouse) {
        try {
            update(warehouse, memory.withSession(Optional.empty()));
        } catch (DeployException lockLost) {
            begun = false;
        }
    }

    /** Suspends the roots and waits for their runs. If either fails, it puts back what it suspended. */
    void begin(Warehouse warehouse) {
        TaskControl control = target.tasks(warehouse);
        Memory found = memory;
        List<Task> tasks = record(control);
        List<Step> steps = TaskSteps.before(tasks);
        List<String> problems = new ArrayList<>(control.take(steps, tasks));
        List<Name> running = List.of();
        try {
            if (problems.isEmpty()) {
                running = control.drain(new TaskGraphs(tasks).rootNames());
            }
        } catch (WarehouseException e) {
            problems.add("The runs in flight could not be read: " + e.getMessage());
        }
        if (problems.isEmpty() && running.isEmpty()) {
            return;
        }
        List<Task> now = control.list();
        List<Name> suspended = steps.stream().map(Step::task).toList();
        List<String> details = new ArrayList<>(problems);
        List<String> stuck =
                control.take(TaskSteps.toward(now, task -> task.started() || suspended.contains(task.name())), now);
        details.addAll(stuck);
        if (stuck.isEmpty()) {
            memory = lock.remember(warehouse, found);
            begun = false;
        }
        details.add("Nothing was applied" + (stuck.isEmpty() ? ", and the tasks are as they were." : "."));
        if (running.isEmpty()) {
            throw new DeployException(
                    "suspend-failed",
                    "the deploy could not pause " + target.environment(),
                    details,
                    "check the role's privileges; or, for another team's task, narrow task_schemas.");
        }
        throw new DeployException(
                "still-running",
                "%s was still running after %d s"
                        .formatted(
                                DeployException.list(running),
                                target.settings().drainLimit().toSeconds()),
                details,
                "deploy again when the run has ended, or raise drain_limit_seconds.");
    }

    void willChange(Warehouse warehouse, Changes changes) {
        update(warehouse, memory.withChanges(changes));
    }

    void applied(Warehouse warehouse) {
        update(warehouse, memory.withApplied());
    }

    /** Brings the tasks back, then the dynamic tables, so that a broken Gold table does not stop ingestion. */
    void end(Warehouse warehouse, List<Migration> files) {
        TaskControl control = target.tasks(warehouse);
        boolean keepsRoots = target.settings().keepsRootsSuspended();
        lock.confirm(warehouse);
        List<Task> tasks = begun ? control.list() : record(control);
        Outcome outcome = TaskSteps.after(
                TaskSteps.withMarked(memory.before().orElseThrow(), tasks, files), tasks, memory.applied(), keepsRoots);
        if (!outcome.orphans().isEmpty()) {
            throw orphaned(warehouse, outcome.orphans());
        }
        List<String> problems = new ArrayList<>(control.take(outcome.steps(), tasks));
        outcome.notes().forEach(target.progress());
        outcome.held().stream().map(TaskSteps::heldNote).forEach(target.progress());
        warnOfEmptySchemas(tasks);
        if (!problems.isEmpty()) {
            problems.add("The migrations are applied. Those tasks' graphs are not running.");
            throw new DeployException(
                    "resume-failed",
                    "not every task in " + target.environment() + " started",
                    problems,
                    "correct the task or its owner's privileges, then run " + target.command("migrate") + ".");
        }
        if (keepsRoots) {
            StreamExtension.lengthen(warehouse, target);
        }
        update(warehouse, memory.tasksRestored(keepsRoots, outcome.held(), tasks));
        if (memory.isUnfinished()) {
            refresh(warehouse, files);
        }
    }

    /** After a failure: suspends any root that a migration started, and says what is waiting for the next deploy. */
    List<String> hold(Warehouse warehouse) {
        if (!begun) {
            return List.of();
        }
        TaskControl control = target.tasks(warehouse);
        List<Task> tasks = control.list();
        List<String> lines = new ArrayList<>(control.take(TaskSteps.before(tasks), tasks));
        List<Task> stopped = tasks.stream()
                .map(task -> task.isRoot() ? task.withStarted(false) : task)
                .toList();
        List<Name> roots = new TaskGraphs(tasks).rootNames();
        List<Name> waiting = TaskSteps.after(
                        memory.before().orElseThrow(),
                        stopped,
                        false,
                        target.settings().keepsRootsSuspended())
                .steps()
                .stream()
                .filter(step -> step.action() == Action.RESUME && roots.contains(step.task()))
                .map(Step::task)
                .toList();
        String since = LockRow.read(warehouse, target.schema())
                .flatMap(LockRow::unfinishedSince)
                .map(time -> ", since " + Locks.time(time))
                .orElse("");
        lines.add(
                waiting.isEmpty()
                        ? "No running task was suspended."
                        : "Still suspended: %s%s. New rows wait in the streams."
                                .formatted(DeployException.list(waiting), since));
        return lines;
    }

    /** A misspelt schema would otherwise leave its tasks unmanaged without a word. */
    private void warnOfEmptySchemas(List<Task> tasks) {
        for (String schema : target.settings().schemas()) {
            Name name = Name.of(schema);
            if (tasks.stream().noneMatch(task -> task.name().parent().equals(name))) {
                target.progress()
                        .accept("warning: task_schemas names " + name.display() + ", where no task was found.");
            }
        }
    }

    private List<Task> record(TaskControl control) {
        List<Task> tasks = control.list();
        long session =
                control.warehouse().queryOne("select current_session() as id").number("id");
        update(control.warehouse(), memory.beginning(tasks).withSession(Optional.of(session)));
        begun = true;
        return tasks;
    }

    private void refresh(Warehouse warehouse, List<Migration> files) {
        Map<Name, String> failures = Refreshes.run(warehouse, target, memory.changes(), files);
        update(warehouse, memory.refreshedExcept(failures.keySet()));
        if (!failures.isEmpty()) {
            List<String> details = new ArrayList<>();
            failures.forEach((table, error) -> details.add(table.display() + ": " + error));
            details.add("The migrations are applied and the tasks are restored, but readers see old rows.");
            throw new DeployException(
                    "refresh-failed",
                    DeployException.list(failures.keySet()) + " cannot refresh",
                    details,
                    "correct the table or its source in a migration, then run " + target.command("migrate") + ".");
        }
    }

    private DeployException orphaned(Warehouse warehouse, List<Orphan> orphans) {
        List<String> details = new ArrayList<>();
        for (Orphan orphan : orphans) {
            String parents = orphan.lost().isEmpty() ? "any task" : DeployException.list(orphan.lost());
            details.add(orphan.task().display() + " no longer runs after " + parents + ".");
        }
        details.add("Dropping or replacing a task cuts its children's links; CREATE OR ALTER keeps them.");
        List<String> aftermath = hold(warehouse);
        return new DeployException(
                "task-orphaned",
                DeployException.list(orphans.stream().map(Orphan::task).toList()) + " lost a parent in this deploy",
                details,
                aftermath,
                "in a new migration, link it again (ALTER TASK ... ADD AFTER), schedule it or drop it; then run "
                        + target.command("migrate") + ".");
    }

    private void update(Warehouse warehouse, Memory changed) {
        if (!changed.equals(memory)) {
            memory = lock.remember(warehouse, changed);
        }
    }
}
