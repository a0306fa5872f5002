package dev.firn.sqltest;

import dev.firn.project.Environment;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;

/** The database that one test file runs in. */
interface TestSite {
    Environment environment();

    /** Makes sure that the project is deployed with this value of a placeholder. */
    default void require(String placeholder, String value) {
        if (!environment().placeholder(placeholder).orElse("").equals(value)) {
            throw new TestFailure("this needs the setting %s = %s".formatted(placeholder, value));
        }
    }

    /** The connection of this name, which is opened when it is first asked for. */
    Warehouse session(String name);

    /** Deploys the project's migrations, if they are not there yet. */
    void migrate() throws IOException;

    /** What to add to a failure in this session, for whoever has to find its cause. */
    default String background(String session) {
        return "";
    }
}
