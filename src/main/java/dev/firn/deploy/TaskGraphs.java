package dev.firn.deploy;

import dev.firn.sql.Name;
import dev.firn.warehouse.Task;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The links between tasks. Snowflake checks a graph's shape only at RESUME, so cycles and twin roots are borne. */
final class TaskGraphs {
    private final Map<Name, Task> tasks = new TreeMap<>();
    private final Map<Name, Set<Name>> roots = new HashMap<>();
    private final Map<Name, Integer> depths = new HashMap<>();

    TaskGraphs(List<Task> all) {
        all.stream().filter(task -> !task.inGraphObject()).forEach(task -> tasks.put(task.name(), task));
        Map<Name, List<Name>> below = new HashMap<>();
        Map<Name, Integer> unvisitedAbove = new HashMap<>();
        Deque<Name> ready = new ArrayDeque<>();
        for (Task task : tasks.values()) {
            for (Name upper : above(task)) {
                below.computeIfAbsent(upper, name -> new ArrayList<>()).add(task.name());
                unvisitedAbove.merge(task.name(), 1, Integer::sum);
            }
            if (task.isRoot()) {
                roots.put(task.name(), new TreeSet<>(Set.of(task.name())));
                ready.add(task.name());
            }
        }
        while (!ready.isEmpty()) {
            Name upper = ready.remove();
            for (Name lower : below.getOrDefault(upper, List.of())) {
                roots.computeIfAbsent(lower, name -> new TreeSet<>()).addAll(rootsOf(upper));
                depths.merge(lower, depths.getOrDefault(upper, 0) + 1, Math::max);
                if (unvisitedAbove.merge(lower, -1, Integer::sum) == 0) {
                    ready.add(lower);
                }
            }
        }
    }

    /** The roots and standalone tasks, by name. */
    List<Task> roots() {
        return tasks.values().stream().filter(Task::isRoot).toList();
    }

    List<Name> rootNames() {
        return roots().stream().map(Task::name).toList();
    }

    /** Every task but the roots: finalizers first, then each child before its parents. */
    List<Task> membersFromTheBottom() {
        return tasks.values().stream()
                .filter(task -> !task.isRoot())
                .sorted(Comparator.comparing((Task task) -> task.finalizes().isEmpty())
                        .thenComparing(task -> -depths.getOrDefault(task.name(), 0)))
                .toList();
    }

    /** One root in a valid graph. A root is its own. */
    Set<Name> rootsOf(Name task) {
        return roots.getOrDefault(task, Set.of());
    }

    /** A task's parents, or the root that it finalizes. */
    static List<Name> above(Task task) {
        return task.finalizes().map(List::of).orElse(task.parents());
    }
}
