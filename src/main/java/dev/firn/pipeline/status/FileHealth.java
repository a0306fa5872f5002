package dev.firn.pipeline.status;

import dev.firn.pipeline.ArrivedFile;
import dev.firn.pipeline.BronzeLoss;
import dev.firn.pipeline.Feed;
import dev.firn.pipeline.FeedFiles;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Task;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Finds the files of one feed whose rows have not reached Silver, or have since left Bronze. */
final class FileHealth {
    /** In a shorter file, a few bad rows are already most of it. */
    private static final int FEWEST_ROWS = 10;

    private final Inspection inspection;
    private final Feed feed;

    FileHealth(Inspection inspection, Feed feed) {
        this.inspection = inspection;
        this.feed = feed;
    }

    void inspect(FeedFiles files, List<Task> tasks, boolean hasRejects, List<BronzeLoss> allLosses) {
        List<ArrivedFile> unmerged = files.unmerged();
        inspectLost(unmerged.stream()
                .filter(file -> file.state() == ArrivedFile.State.LOST)
                .toList());
        inspectWaiting(
                unmerged.stream()
                        .filter(file -> file.state() == ArrivedFile.State.WAITING)
                        .toList(),
                tasks);
        files.failed()
                .forEach(file -> inspection.report(
                        "load-failed",
                        file.path(),
                        "It could not be loaded %s: %s".formatted(inspection.ago(file.failedAt()), file.error()),
                        "Send a corrected file under a new name, then clear this one with %s."
                                .formatted(inspection.command("retract FILE"))));
        if (hasRejects) {
            inspectRejects(Integer.parseInt(
                    inspection.environment().placeholder("max_rejected_percent").orElse("90")));
        }
        List<BronzeLoss> losses = allLosses.stream()
                .filter(loss -> loss.feed().equals(feed.name()))
                .toList();
        if (!losses.isEmpty()) {
            inspection.report("rows-lost", feed.name(), BronzeLoss.describe(losses), BronzeLoss.REMEDY);
        }
    }

    private void inspectLost(List<ArrivedFile> lost) {
        if (!lost.isEmpty()) {
            inspection.report(
                    "files-lost",
                    feed.name(),
                    "%s went stale or was replaced before a task had merged %s%s."
                            .formatted(feed.rawStream().display(), lost.get(0).path(), andMore(lost)),
                    "The rows are safe in Bronze. Run %s.".formatted(inspection.command("reprocess")));
        }
    }

    private void inspectWaiting(List<ArrivedFile> waiting, List<Task> tasks) {
        Optional<Task> root = tasks.stream()
                .filter(task -> task.isRoot()
                        && task.condition()
                                .orElse("")
                                .toLowerCase(Locale.ROOT)
                                .contains(feed.rawStream().display()))
                .findFirst();
        List<ArrivedFile> overdue = waiting.stream()
                .filter(file -> inspection.deadlines().isOverdue(file.arrivedAt(), root))
                .toList();
        if (!overdue.isEmpty()) {
            ArrivedFile oldest = overdue.get(overdue.size() - 1);
            inspection.report(
                    "file-overdue",
                    feed.name(),
                    "No task has merged %s, which arrived %s%s."
                            .formatted(
                                    oldest.path(),
                                    inspection.ago(oldest.arrivedAt()),
                                    overdue.size() > 1 ? ", nor " + (overdue.size() - 1) + " more" : ""),
                    "Run %s, and find out why the schedule did not.".formatted(inspection.command("run")));
        }
    }

    private void inspectRejects(int percent) {
        for (Row file : inspection.warehouse().query("""
                with rejected as (
                    select source_file, arrived_at, count(*) as rejected_rows, mode(reason) as reason
                    from %s where reason <> 'erased' group by source_file, arrived_at
                ),
                arrived as (select source_file, arrived_at, count(*) as row_count from %s group by source_file, arrived_at)
                select rejected.source_file, rejected.rejected_rows, rejected.reason, arrived.row_count
                from rejected
                inner join arrived on rejected.source_file = arrived.source_file and rejected.arrived_at = arrived.arrived_at
                where arrived.row_count >= %d and rejected.rejected_rows * 100 > arrived.row_count * %d
                order by rejected.arrived_at, rejected.source_file\
                """.formatted(
                        feed.rejectsTable().sql(), feed.rawTable().sql(), FEWEST_ROWS, percent))) {
            inspection.report(
                    "file-rejected",
                    file.text("source_file"),
                    "%d of its %d rows were rejected, most as %s."
                            .formatted(file.number("rejected_rows"), file.number("row_count"), file.text("reason")),
                    "If the file is wrong, run %s and load a corrected one. If the rule is, change it and run %s."
                            .formatted(inspection.command("retract FILE"), inspection.command("reprocess")));
        }
    }

    private static String andMore(List<ArrivedFile> files) {
        return files.size() > 1 ? " and " + (files.size() - 1) + " more" : "";
    }
}
