package dev.firn.deploy;

import dev.firn.project.DeploySettings;
import dev.firn.project.Environment;
import dev.firn.sql.Name;
import dev.firn.warehouse.Warehouse;
import java.util.function.Consumer;

/**
 * Where a deploy goes, and how it talks about it.
 *
 * @param schema holds Flyway's history, the lock and the record of deploys
 */
record Target(String environment, Name schema, DeploySettings settings, Consumer<String> progress) {
    /** Flyway's name for the environment of a project that names none, which is then not a Firn project. */
    private static final String UNNAMED = "default";

    static Target of(Environment environment, Consumer<String> progress) {
        return new Target(environment.name(), environment.historySchema(), environment.deploySettings(), progress);
    }

    TaskControl tasks(Warehouse warehouse) {
        return new TaskControl(warehouse, settings, progress);
    }

    /** What points a command at the environment of this name. */
    static String options(String environment) {
        return environment.equals(UNNAMED) ? "" : " --env " + environment;
    }

    /** A command for a message, in back quotes. */
    String command(String name) {
        if (!environment.equals(UNNAMED)) {
            return "`firn " + name + " --env " + environment + "`";
        }
        return name.equals("unlock")
                ? "`update " + schema.display() + ".deploy_lock set token = null`"
                : "`mvn flyway:" + name + "`";
    }
}
