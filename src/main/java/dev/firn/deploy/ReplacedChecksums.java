package dev.firn.deploy;

import dev.firn.project.Migration;
import dev.firn.project.Replacement;
import dev.firn.sql.Name;
import dev.firn.warehouse.History;
import dev.firn.warehouse.Warehouse;
import java.util.List;
import java.util.function.Consumer;

/** Flyway validates by equal checksums and has no hook for a second one, so the history's row is brought up to date. */
final class ReplacedChecksums {
    private ReplacedChecksums() {}

    static void accept(Warehouse warehouse, Name historyTable, List<Migration> files, Consumer<String> progress) {
        for (Migration file : History.read(warehouse, historyTable).replaced(files)) {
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
