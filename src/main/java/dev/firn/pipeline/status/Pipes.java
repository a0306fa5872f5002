package dev.firn.pipeline.status;

import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import tools.jackson.databind.json.JsonMapper;

/**
 * A pipe that has stopped loads nothing and records no failure.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/functions/system_pipe_status">SYSTEM$PIPE_STATUS</a>
 */
final class Pipes {
    private Pipes() {}

    static void inspect(Inspection inspection) {
        Warehouse warehouse = inspection.warehouse();
        for (Row row :
                warehouse.query("show pipes in database " + warehouse.database().sql())) {
            Name pipe = Name.of(row.text("schema_name"), row.text("name"));
            if (!inspection.environment().deploySettings().covers(pipe)) {
                continue;
            }
            String status = warehouse
                    .queryOne("select system$pipe_status(%s) as status".formatted(Quoting.literal(pipe.sql())))
                    .text("status");
            String state =
                    JsonMapper.shared().readTree(status).path("executionState").asString("");
            if (!state.equals("RUNNING")) {
                inspection.report(
                        "pipe-stopped",
                        pipe.display(),
                        "Its state is %s, so files in the bucket are not being loaded.".formatted(state),
                        "Resume it, or create it again if its stage has changed. docs/s3.md has the steps.");
            }
        }
    }
}
