package dev.firn.deploy;

import dev.firn.project.Migration;
import dev.firn.project.Replacement;
import dev.firn.sql.Name;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.History;
import dev.firn.warehouse.Warehouse;
import java.util.List;
import java.util.function.Consumer;

/** Flyway validates by equal checksums and has no hook for a second one, so it is shown a history that has the new. */
final class ReplacedChecksums {
    private ReplacedChecksums() {}

    /**
     * Hides the history from this session behind a corrected copy, so that validating leaves the database as it is.
     *
     * @return whether there is a copy, which must be dropped before Flyway writes to the history
     * @see <a href="https://docs.snowflake.com/en/user-guide/tables-temp-transient">Temporary tables</a>
     */
    static boolean shadow(Warehouse warehouse, Name historyTable, List<Migration> files) {
        List<Migration> replaced = History.read(warehouse, historyTable).replaced(files);
        if (!replaced.isEmpty()) {
            warehouse.execute("create temporary table %1$s as select * from %1$s".formatted(historyTable.sql()));
            record(warehouse, historyTable, replaced, line -> {});
        }
        return !replaced.isEmpty();
    }

    /** DROP TABLE takes the history itself in any session that lacks the copy, so that is looked for first. */
    static void unshadow(Warehouse warehouse, Name historyTable) {
        if (warehouse.query("show tables like " + Quoting.literal(historyTable.last()) + " in database").stream()
                .anyMatch(table -> table.text("kind").equalsIgnoreCase("TEMPORARY"))) {
            warehouse.execute("drop table " + historyTable.sql());
        }
    }

    static void record(Warehouse warehouse, Name historyTable, List<Migration> replaced, Consumer<String> progress) {
        for (Migration file : replaced) {
            Replacement declared = Replacement.in(file).orElseThrow();
            String sql = "update %s set \"checksum\" = ? where \"checksum\" = ? and \"version\" = ? and \"success\"";
            warehouse.execute(
                    sql.formatted(historyTable.sql()),
                    file.checksum(),
                    declared.checksum(),
                    file.version().orElseThrow().getVersion());
            progress.accept("%s replaces the text that was applied, and is not run again: %s"
                    .formatted(file.fileName(), declared.reason()));
        }
    }
}
