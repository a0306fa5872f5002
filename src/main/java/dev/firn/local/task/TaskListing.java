package dev.firn.local.task;

import dev.firn.local.session.Listing;
import dev.firn.local.store.Entry;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Fragment;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The columns of SHOW TASKS, with its habit of printing "null". See https://docs.snowflake.com/en/sql-reference/sql/show-tasks */
final class TaskListing {
    private TaskListing() {}

    static Listing<Entry> of(Graphs graphs) {
        return Listing.ofSchemaObjects()
                .text("id", TaskListing::id)
                .text("warehouse", Listing.option("WAREHOUSE", null))
                .text("schedule", Listing.option("SCHEDULE", null))
                .text("target_completion_interval", Listing.option("TARGET_COMPLETION_INTERVAL", null))
                .text("predecessors", task -> predecessors(graphs, task))
                .text("state", task -> TaskState.of(task).started() ? "started" : "suspended")
                .text(
                        "definition",
                        task -> task.get(Definition.Task.class).body().text())
                .text("condition", TaskListing::condition)
                .text(
                        "allow_overlapping_execution",
                        task -> TaskState.of(task).root() ? String.valueOf(mayOverlap(task)) : "null")
                .text("error_integration", Listing.option("ERROR_INTEGRATION", "null"))
                .time("last_suspended_on", task -> TaskState.of(task).suspendedOn())
                .text("owner_role_type", task -> "ROLE")
                .text("config", Listing.option("CONFIG", null))
                .text("last_suspended_reason", task -> TaskState.of(task).suspendedReason())
                .text("task_relations", task -> relations(graphs, task))
                .text("overlap_policy", task -> TaskState.of(task).root() ? overlapPolicy(task) : null);
    }

    static String id(Entry task) {
        return new UUID(0, task.id()).toString();
    }

    static @Nullable String condition(Entry task) {
        Fragment when = task.get(Definition.Task.class).when();
        return when == null ? null : when.text();
    }

    static boolean mayOverlap(Entry root) {
        return !overlapPolicy(root).equals("NO_OVERLAP");
    }

    private static String overlapPolicy(Entry root) {
        return root.options()
                .word("OVERLAP_POLICY")
                .orElse(
                        root.options().flag("ALLOW_OVERLAPPING_EXECUTION", false)
                                ? "ALLOW_CHILD_OVERLAP"
                                : "NO_OVERLAP");
    }

    private static String predecessors(Graphs graphs, Entry task) {
        StringJoiner names = new StringJoiner(",\n  ", "[\n  ", "\n]").setEmptyValue("[]");
        graphs.parents(task)
                .forEach(parent -> names.add(
                        JsonNodeFactory.instance.stringNode(parent.name().sql()).toString()));
        return names.toString();
    }

    private static String relations(Graphs graphs, Entry task) {
        ObjectNode relations = JsonNodeFactory.instance.objectNode();
        relations
                .putArray("Predecessors")
                .addAll(graphs.parents(task).stream()
                        .map(parent -> JsonNodeFactory.instance.stringNode(
                                parent.name().sql()))
                        .toList());
        graphs.finalizer(task)
                .ifPresent(finalizer ->
                        relations.put("FinalizerTask", finalizer.name().sql()));
        graphs.catalog()
                .byId(TaskState.of(task).finalizes())
                .ifPresent(
                        root -> relations.put("FinalizedRootTask", root.name().sql()));
        return relations.toString();
    }
}
