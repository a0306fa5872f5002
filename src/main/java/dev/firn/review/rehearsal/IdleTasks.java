package dev.firn.review.rehearsal;

import dev.firn.pipeline.RunReport;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Schema;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Runs the bodies of the tasks that nothing has started, such as suspended ones, so that they too give evidence. */
final class IdleTasks {
    private IdleTasks() {}

    /** The tasks that have come to an end since then, well or badly. */
    static Set<Name> ran(Warehouse warehouse, Instant since) {
        return warehouse.query("select * from table(information_schema.task_history(result_limit => 10000))").stream()
                .filter(run -> run.text("state").matches("SUCCEEDED|FAILED.*")
                        && !run.instant("scheduled_time").isBefore(since))
                .map(run -> Name.of(run.text("database_name"), run.text("schema_name"), run.text("name")))
                .map(name -> name.parent().parent().equals(warehouse.database()) ? name.tail(2) : name)
                .collect(Collectors.toSet());
    }

    /** Parents go first. Returns the steps that failed, with those of a run of everything afterwards. */
    static List<RunReport.Step> run(Sandbox sandbox, Schema schema, Set<Name> others) {
        List<DatabaseObject> idle = schema.all(ObjectKind.TASK).stream()
                .filter(task ->
                        !others.contains(task.name()) && !task.bodyText().isEmpty())
                .sorted(Comparator.comparing(
                                (DatabaseObject task) -> -schema.below(task).size())
                        .thenComparing(DatabaseObject::name))
                .toList();
        List<RunReport.Step> failures = new ArrayList<>();
        for (DatabaseObject task : idle) {
            try (Warehouse session = Warehouse.connect(sandbox.environment())) {
                session.execute("use schema " + task.name().parent().sql());
                session.run(task.bodyText());
            } catch (WarehouseException failure) {
                failure.rethrowIfUnreachable();
                failures.add(new RunReport.Step(task.name(), RunReport.Outcome.FAILED, failure.oneLine()));
            }
        }
        if (!idle.isEmpty()) {
            failures.addAll(sandbox.run());
        }
        return failures;
    }
}
