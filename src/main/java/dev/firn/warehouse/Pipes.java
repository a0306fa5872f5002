package dev.firn.warehouse;

import dev.firn.project.DeploySettings;
import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import java.util.SortedMap;
import java.util.TreeMap;
import tools.jackson.databind.json.JsonMapper;

/** The pipes of the session's database. */
public final class Pipes {
    private Pipes() {}

    /**
     * The execution state of each that the role can see, such as RUNNING or PAUSED.
     *
     * @see <a href="https://docs.snowflake.com/en/sql-reference/functions/system_pipe_status">SYSTEM$PIPE_STATUS</a>
     */
    public static SortedMap<Name, String> states(Warehouse warehouse, DeploySettings settings) {
        SortedMap<Name, String> states = new TreeMap<>();
        for (Row row : Show.objects(warehouse, "pipes", settings.schemas())) {
            states.put(row.objectName(), state(warehouse, row.objectName()));
        }
        return states;
    }

    public static String state(Warehouse warehouse, Name pipe) {
        String status = warehouse
                .queryOne("select system$pipe_status(%s) as status".formatted(Quoting.literal(pipe.sql())))
                .text("status");
        return JsonMapper.shared().readTree(status).path("executionState").asString("");
    }
}
