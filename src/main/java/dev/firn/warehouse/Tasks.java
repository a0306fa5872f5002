package dev.firn.warehouse;

import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * The tasks of the session's database. The history functions cover the whole account and cut their answer before a
 * WHERE applies, so each query here raises the limit and then keeps this database's rows.
 */
public final class Tasks {
    private Tasks() {}

    /**
     * One run of one task.
     *
     * @param state SCHEDULED, EXECUTING, SUCCEEDED, FAILED, FAILED_AND_AUTO_SUSPENDED, CANCELLED or SKIPPED
     * @param graphRun shared by the runs of one pass through a graph
     * @param requested whether EXECUTE TASK started that pass
     */
    public record Run(
            Name task,
            String state,
            Instant scheduledAt,
            Optional<Instant> startedAt,
            Optional<Instant> completedAt,
            Optional<String> error,
            Optional<String> returnValue,
            Optional<String> graphRun,
            boolean requested) {
        public boolean failed() {
            return state.startsWith("FAILED");
        }
    }

    /**
     * The tasks that the role can see, in name order.
     *
     * @param schemas empty for the whole database
     * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/show-tasks">SHOW TASKS</a>
     */
    public static List<Task> list(Warehouse warehouse, List<String> schemas) {
        return Show.objects(warehouse, "tasks", schemas).stream()
                .map(Tasks::task)
                .toList();
    }

    /** The roots whose graph is running now, the gap between a parent's end and its child's start included. */
    public static List<Name> executingRoots(Warehouse warehouse) {
        return roots(warehouse, "state = 'EXECUTING'");
    }

    /** Those, and the roots whose run is due and only waits to start. Suspending a root may not call that run off. */
    public static List<Name> executingOrDueRoots(Warehouse warehouse) {
        return roots(warehouse, "(state = 'EXECUTING' or scheduled_time <= current_timestamp())");
    }

    private static List<Name> roots(Warehouse warehouse, String condition) {
        return warehouse.query("""
                        select root_task_name as name, schema_name
                        from table(information_schema.current_task_graphs(result_limit => 10000))
                        where database_name = ? and %s and root_task_name is not null\
                        """.formatted(condition), warehouse.database().last()).stream()
                .map(Row::objectName)
                .distinct()
                .sorted()
                .toList();
    }

    /** One task's runs, newest first, over a period of less than seven days that ends now. */
    public static List<Run> history(Warehouse warehouse, Name task, Duration period) {
        String sql = """
                select name, schema_name, state, scheduled_time, query_start_time, completed_time, error_message,
                    return_value, graph_run_group_id, scheduled_from
                from table(information_schema.task_history(
                    scheduled_time_range_start => dateadd(second, -%d, current_timestamp()),
                    result_limit => 10000,
                    task_name => %s))
                where database_name = ? and schema_name = ? and name = ?
                order by scheduled_time desc, completed_time desc\
                """.formatted(period.toSeconds(), Quoting.literal(Quoting.identifier(task.last())));
        return warehouse.query(sql, warehouse.database().last(), task.parent().last(), task.last()).stream()
                .map(row -> new Run(
                        row.objectName(),
                        row.text("state"),
                        row.instant("scheduled_time"),
                        row.optionalInstant("query_start_time"),
                        row.optionalInstant("completed_time"),
                        row.optionalText("error_message"),
                        row.optionalText("return_value"),
                        row.optionalText("graph_run_group_id"),
                        // The documentation spells it with an underscore, and accounts have been seen with a space.
                        row.shown("scheduled_from").orElse("").matches("EXECUTE[ _]TASK")))
                .toList();
    }

    static Task task(Row row) {
        JsonNode relations = Show.json(row, "task_relations");
        return new Task(
                row.objectName(),
                row.text("id"),
                row.text("state").equalsIgnoreCase("started"),
                row.shown("last_suspended_reason"),
                Show.json(row, "predecessors")
                        .valueStream()
                        .map(Tasks::name)
                        .sorted()
                        .toList(),
                Optional.of(relations.path("FinalizedRootTask"))
                        .filter(JsonNode::isString)
                        .map(Tasks::name),
                row.shown("schedule"),
                row.shown("condition"),
                relations.hasNonNull("TaskGraph") || relations.hasNonNull("FinalizedGraph"));
    }

    private static Name name(JsonNode qualified) {
        return Name.parse(qualified.asString()).tail(2);
    }
}
