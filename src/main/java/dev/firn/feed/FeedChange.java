package dev.firn.feed;

import dev.firn.failure.Failure;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Timeline;
import dev.firn.sql.ObjectKind;
import dev.firn.warehouse.Warehouse;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The versioned migrations that bring one feed's tables to its declaration. Making one refuses what is not safe. */
public final class FeedChange {
    private final FeedDifference difference;
    private final FeedDeclaration feed;
    private final ColumnReaders readers;
    private final List<String> summary;
    private final Map<String, String> migrations = new LinkedHashMap<>();
    private final List<String> notes = new ArrayList<>();
    private final boolean onlyAdds;
    private final List<DatabaseObject> needless;

    /** A declaration that the tables do not follow, and how. */
    public record Mismatch(String path, List<String> differences) {}

    private FeedChange(
            DeclaredFeeds feeds, FeedDifference difference, List<DatabaseObject> needless, List<SourceFile> files) {
        this.difference = difference;
        this.needless = needless;
        feed = difference.feed;
        readers = new ColumnReaders(difference);
        summary = new ArrayList<>(difference.summary());
        if (summary.isEmpty()) {
            summary.add("it no longer needs " + Names.list(needless));
        }
        ChangeLimits.require(difference, feeds.project());
        if (difference.changesColumns()) {
            feeds.generated().requireGenerated(feed);
            files.stream()
                    .filter(SourceFile::isRepeatable)
                    .forEach(file -> readers.requireReady(file, feeds.rules(feed)));
        }
        FeedMigration migration = new FeedMigration(difference);
        List<DatabaseObject> again = readers.toCreateAgain();
        String reason =
                again.isEmpty() ? "" : "-- No refresh survives a column's new type. Their files create these again.\n";
        String sql = Stream.of(
                        reason + FeedMigration.drops(again), FeedMigration.drops(needless), migration.alterations())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining("\n"));
        onlyAdds = sql.isEmpty();
        if (!onlyAdds) {
            if (difference.changesColumns()) {
                readers.requireStarsFollow();
            }
            migrations.put(name(), "-- " + description() + "\n\n" + sql);
        }
        difference.added.forEach(name -> migrations.put(VersionedFiles.addition(feed, name), migration.addition(name)));
        if (!again.isEmpty()) {
            notes.add("The deploy creates %s again, with a full refresh.".formatted(Names.list(again)));
        }
    }

    /** For lint. It refuses nothing. */
    public static List<Mismatch> mismatches(DeclaredFeeds feeds, Timeline timeline, Namespace home) {
        return feeds.all().stream()
                .map(feed -> new Mismatch(
                        feeds.project().display(feeds.declaration(feed)),
                        new FeedDifference(feed, timeline, home).summary()))
                .filter(mismatch -> !mismatch.differences().isEmpty())
                .toList();
    }

    /**
     * One for each feed that needs a migration.
     *
     * @param earlier the project before its generated files were written again
     * @param files the migrations since, which the timeline has replayed
     */
    public static List<FeedChange> all(
            Project earlier, DeclaredFeeds feeds, List<SourceFile> files, Timeline timeline, Namespace home) {
        requireDeclared(feeds, timeline.end());
        List<FeedChange> changes = new ArrayList<>();
        for (FeedDeclaration feed : feeds.all()) {
            FeedDifference difference = new FeedDifference(feed, timeline, home);
            List<DatabaseObject> needless = feeds.generated().noLongerCreated(feed, earlier, home);
            if (!difference.summary().isEmpty() || !needless.isEmpty()) {
                changes.add(new FeedChange(feeds, difference, needless, files));
            }
        }
        return changes;
    }

    private static void requireDeclared(DeclaredFeeds feeds, Schema schema) {
        for (DatabaseObject object : schema.objects()) {
            String name = object.toString().replaceFirst("^bronze\\.cast_", "");
            if (!name.equals(object.toString())
                    && feeds.named(name).isEmpty()
                    && GeneratedSql.isGenerated(
                            object.defined().file().migration().path())) {
                throw Refusals.of(
                        "the feed %s has tables and no declaration, so nothing would merge, check or erase its rows."
                                .formatted(name),
                        "Put its feed.toml back. `retired = true` there stops it, and `firn revert` takes back the commit that added it.");
            }
        }
    }

    private String name() {
        if (summary.size() == 1 && difference.switchesRetirement()) {
            return (feed.isRetired() ? "retire_" : "resume_") + feed.name();
        }
        return "change_" + feed.name();
    }

    /** One sentence, of checked names only. */
    public String description() {
        return "The feed %s: %s.".formatted(feed.name(), String.join("; ", summary));
    }

    /** The text of each, by its name without a number, in the order in which they must run. */
    public Map<String, String> migrations() {
        return migrations;
    }

    /** Then it neither loses nor alters anything. */
    public boolean onlyAdds() {
        return onlyAdds;
    }

    /** Whether the stored rows follow only once they are rebuilt. */
    public boolean needsReprocess() {
        return !(difference.added.isEmpty()
                        && difference.dropped.isEmpty()
                        && difference.retyped().isEmpty())
                || difference.changesKey()
                || difference.changesVersion()
                || (difference.switchesHistory() && feed.mode().hasHistory());
    }

    /** The tables that it is about. */
    public List<Id> tables() {
        return difference.stored.all();
    }

    /** The pipe that it drops. */
    public Optional<Id> droppedPipe() {
        return needless.stream()
                .filter(object -> object.is(ObjectKind.PIPE))
                .map(DatabaseObject::id)
                .findFirst();
    }

    /** Its made-up test and sample. */
    public FileEdits madeUpFiles(DeclaredFeeds feeds) {
        FileEdits edits = new FileEdits(feeds.project());
        MadeUpFiles files =
                new MadeUpFiles(feeds.project(), feeds.named(feed.name()).orElseThrow());
        if (!files.followWithTest(feeds.task(), edits) && !onlyAdds && difference.changesColumns()) {
            notes.add("%s is yours, and may need the same change."
                    .formatted(feeds.project().display(files.test())));
        }
        if (!onlyAdds) {
            files.followWithSample(difference, edits);
        }
        return edits;
    }

    /** What its author should know of it. */
    public List<String> notes() {
        List<String> all = new ArrayList<>(notes);
        difference.dropped.forEach(
                name -> all.add("The deploy deletes the values of %s, from Bronze too.".formatted(name)));
        if (difference.switchesRetirement() && feed.hasPipe() && !feed.isRetired()) {
            all.add("Its new pipe knows nothing of the files that came meanwhile. ops.backfill_%s loads them."
                    .formatted(feed.name()));
        }
        return all;
    }

    /** A sentence about each hand-written column that is too narrow for it, in a schema that has the change. */
    public List<String> narrowerReaders(Schema changed) {
        return readers.narrower(changed);
    }

    /** Sentences on the rows that it would reject or merge there. Refuses a key that some of them lack. */
    public List<String> countStoredRows(Supplier<Environment> deployed, Consumer<String> notices) {
        StoredRowCounts counts = new StoredRowCounts(difference);
        if (!counts.areNeeded()) {
            return List.of();
        }
        Environment environment = deployed.get();
        String unread =
                "No stored rows were counted, since %s. `firn new sql --dry-run --env NAME` counts another environment's, while the migration is not there.";
        if (environment.stateFolder().filter(folder -> !Files.exists(folder)).isPresent()) {
            return List.of(unread.formatted(environment.name() + " is not deployed"));
        }
        try (Warehouse warehouse = Warehouse.connect(environment, notices)) {
            warehouse.usePipelineWarehouse();
            List<String> sentences = counts.read(warehouse, environment.name());
            return sentences.isEmpty() ? List.of(unread.formatted(environment.name() + " lacks the feed")) : sentences;
        } catch (Failure failure) {
            if (failure.id().equals("refused")) {
                throw failure;
            }
            return List.of(unread.formatted("%s could not be read (%s)"
                    .formatted(environment.name(), failure.account().reason())));
        }
    }
}
