package dev.firn.pipeline.status;

import dev.firn.sql.Name;
import dev.firn.warehouse.Row;

/**
 * An alert that fails tells nobody. Only its owner and ACCOUNTADMIN see that.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/functions/alert_history">ALERT_HISTORY</a>
 */
final class FailingAlerts {
    private FailingAlerts() {}

    static void inspect(Inspection inspection) {
        for (Row run : inspection.warehouse().query("""
                select schema_name, name, state, sql_error_message
                from table(information_schema.alert_history(
                    scheduled_time_range_start => dateadd(day, -6, current_timestamp()), result_limit => 10000))
                where database_name = current_database() and completed_time is not null and state <> 'CANCELLED'
                qualify row_number() over (partition by schema_name, name order by completed_time desc) = 1
                order by schema_name, name""")) {
            Name name = run.objectName();
            if (run.text("state").endsWith("FAILED")
                    && inspection.environment().deploySettings().covers(name)
                    && exists(inspection, name)) {
                inspection.report(
                        "alert-failing",
                        name.display(),
                        "Its last evaluation failed, so nothing was sent: "
                                + run.optionalText("sql_error_message").orElse(run.text("state")),
                        "Run %s, which names a missing privilege. Then try it with %s."
                                .formatted(
                                        inspection.command("doctor"),
                                        inspection.command("sql 'execute alert " + name.display() + "'")));
            }
        }
    }

    private static boolean exists(Inspection inspection, Name alert) {
        return inspection
                .warehouse()
                .queryIfExists("show alerts in schema " + alert.parent().sql())
                .stream()
                .anyMatch(row -> row.text("name").equals(alert.last()));
    }
}
