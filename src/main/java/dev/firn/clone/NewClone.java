package dev.firn.clone;

import dev.firn.failure.Failure;
import dev.firn.pipeline.Corrections;
import dev.firn.pipeline.Feed;
import dev.firn.pipeline.FeedFiles;
import dev.firn.pipeline.FeedLedgers;
import dev.firn.project.Environment;
import dev.firn.project.Migration;
import dev.firn.sql.Name;
import dev.firn.sql.Script;
import dev.firn.sql.parse.Parser;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.warehouse.DynamicTables;
import dev.firn.warehouse.LockRow;
import dev.firn.warehouse.Streams;
import dev.firn.warehouse.Task;
import dev.firn.warehouse.Tasks;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Makes a database that has just been cloned fit to work in.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/object-clone">Cloning considerations</a>
 */
record NewClone(Warehouse warehouse, Environment source, Environment copy, Consumer<String> progress) {
    void prepare() {
        // Its lock would be the source's, and would name that deploy's session as one to cancel.
        if (LockRow.read(warehouse, copy.historySchema())
                .filter(lock ->
                        lock.holder().isPresent() || lock.unfinishedSince().isPresent())
                .isPresent()) {
            throw Failure.unfinished(
                    "deploy-unfinished",
                    "a deploy to %s is at work or has not finished, so the clone was dropped again."
                            .formatted(source.name()),
                    "Try again when it has.");
        }
        copy.placeholder("warehouse").map(Name::parse).ifPresent(this::moveTo);
        Isolation.restore(warehouse, progress);
        forgetLeftOutFiles();
        // So that `firn run` runs whole graphs. The roots stay suspended.
        Tasks.list(warehouse, copy.deploySettings().schemas()).stream()
                .filter(task -> !task.isRoot())
                .map(Task::name)
                .forEach(child -> warehouse.execute("alter task " + child.sql() + " resume"));
        List<Feed> feeds = Feed.of(warehouse, copy);
        if (!feeds.isEmpty()) {
            // A stage's files stay behind.
            warehouse.queryIfExists("delete from ops.exports");
            catchUp(feeds);
        }
    }

    /** Flyway refuses a history with files that it cannot find, and their procedures have lost what they used. */
    private void forgetLeftOutFiles() {
        List<String> kept = copy.migrations().stream().map(Migration::fileName).toList();
        for (Migration file : source.migrations()) {
            if (!kept.contains(file.fileName())) {
                warehouse.execute(
                        "delete from %s where endswith('/' || \"script\", ?)"
                                .formatted(copy.historyTable().sql()),
                        "/" + file.fileName());
                file.statements().forEach(this::dropIfProcedure);
            }
        }
    }

    private void dropIfProcedure(Script.Piece piece) {
        if (piece.text().matches("(?is)create\\s+(or\\s+\\w+\\s+)?procedure\\b.*")
                && Parser.statement(piece) instanceof Create create
                && create.definition() instanceof Definition.Routine routine) {
            warehouse.execute("drop procedure if exists %s(%s)"
                    .formatted(
                            create.name().tail(2).sql(),
                            routine.parameters().stream()
                                    .map(parameter -> parameter.type().sql())
                                    .collect(Collectors.joining(", "))));
        }
    }

    private void moveTo(Name own) {
        warehouse.show("tasks").stream()
                .filter(task -> task.optionalText("warehouse")
                        .filter(name -> !name.isEmpty())
                        .isPresent())
                .forEach(task -> warehouse.execute("alter task %s set warehouse = %s"
                        .formatted(task.objectName().sql(), own.sql())));
        for (DynamicTables.DynamicTable table : DynamicTables.list(warehouse, List.of())) {
            try {
                warehouse.execute("alter dynamic table %s set warehouse = %s"
                        .formatted(table.name().sql(), own.sql()));
            } catch (WarehouseException e) {
                e.rethrowIfUnreachable();
                // Only CREATE OR ALTER changes a custom incremental table.
                progress.accept(table.name().display() + " gets the clone's warehouse at the first deploy.");
            }
        }
    }

    /** What waited in the source's streams cannot be read from the clone's. */
    private void catchUp(List<Feed> feeds) {
        if (FeedLedgers.areOlder(warehouse)) {
            // A clone is where an upgrade is tried first.
            progress.accept(
                    "The source has an older schema. After `firn migrate%1$s`, `firn reprocess%1$s` merges the files that were waiting in it."
                            .formatted(copy.options()));
            return;
        }
        List<Streams.Stream> streams = Streams.list(warehouse, List.of());
        int waiting = feeds.stream()
                .mapToInt(feed -> new FeedFiles(warehouse, feed, streams).lost().size())
                .sum();
        boolean isLogBehind = warehouse
                .queryIfExists(
                        "select stream_name from ops.builds where table_name not in (select table_name from ops.current_builds)")
                .stream()
                .anyMatch(build -> build.value("stream_name").isPresent());
        if (waiting > 0 || isLogBehind) {
            new Corrections(warehouse, copy).reprocess(false);
            progress.accept(
                    waiting == 1
                            ? "Merged the file that was waiting in the source."
                            : "Merged the %d files that were waiting in the source.".formatted(waiting));
        }
    }
}
