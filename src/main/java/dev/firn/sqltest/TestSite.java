package dev.firn.sqltest;

import dev.firn.project.Environment;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;

/** The database that one test file runs in. */
interface TestSite {
    Environment environment();

    /** The connection of this name, which is opened when it is first asked for. */
    Warehouse session(String name);

    /** Deploys the project's migrations, if they are not there yet. */
    void migrate() throws IOException;

    /** What to add to a failure in this session, for whoever has to find its cause. */
    default String background(String session) {
        return "";
    }
}
