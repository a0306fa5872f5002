package dev.firn.pipeline;

import dev.firn.project.Environment;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.Task;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A root task and what runs under it.
 *
 * @param members the root first, parents before their children, and the finalizer last
 */
public record Graph(Task root, List<Task> members) {
    /** The graphs that wait for data come first, since the others report on what those bring in. */
    public static List<Graph> of(List<Task> tasks) {
        return tasks.stream()
                .filter(task -> task.isRoot() && !task.inGraphObject())
                .sorted(Comparator.comparing((Task root) -> root.condition().isEmpty())
                        .thenComparing(Task::name))
                .map(root -> new Graph(root, members(root, tasks)))
                .toList();
    }

    /** Tells a project that has no tasks from one whose tasks cannot be seen. */
    public static boolean areDefinedBy(Environment environment) {
        return environment.migrations().stream()
                .flatMap(file -> file.effects().stream())
                .anyMatch(effect -> effect.creates(ObjectKind.TASK));
    }

    private static List<Task> members(Task root, List<Task> tasks) {
        List<Task> members = new ArrayList<>(List.of(root));
        for (int index = 0; index < members.size(); index++) {
            Name parent = members.get(index).name();
            List<Name> placed = members.stream().map(Task::name).toList();
            tasks.stream()
                    .filter(task -> task.parents().contains(parent) && !placed.contains(task.name()))
                    .filter(task -> placed.containsAll(task.parents()))
                    .forEach(members::add);
        }
        tasks.stream()
                .filter(task -> task.finalizes().equals(Optional.of(root.name())))
                .forEach(members::add);
        return List.copyOf(members);
    }
}
