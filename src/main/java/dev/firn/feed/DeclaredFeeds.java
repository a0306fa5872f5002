package dev.firn.feed;

import dev.firn.project.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A project's declared feeds, and the files that are written from them. They lie below {@code migrations/repeatable},
 * so that an environment which lists its own locations needs no change to find them.
 */
public final class DeclaredFeeds {
    public static final String FOLDER = "migrations/repeatable/feeds";

    private static final String MARK = "-- Written by firn new sql. Remove this line to keep the file by hand.\n";
    private static final String LISTS = "lists.toml";
    private static final Comparator<FeedDeclaration> ORDER = Comparator.comparing(
                    (FeedDeclaration feed) -> feed.handWritten().number())
            .thenComparing(FeedDeclaration::name);
    private static final Pattern TOKEN = Pattern.compile("--.*|'[^']*'|\\w+|\\S");

    private final Project project;
    private final String task;
    private final List<FeedDeclaration> feeds;

    /** A generated file that is not what the declarations now give, from this line on. It is 0 if the file is missing. */
    public record Mismatch(String path, int line) {}

    private DeclaredFeeds(Project project, String task, List<FeedDeclaration> feeds) {
        this.project = project;
        this.task = task;
        this.feeds = feeds;
    }

    /** Empty if the project declares none, as one written by release 0.1.0 does not. */
    public static Optional<DeclaredFeeds> find(Project project) {
        Path folder = project.root().resolve(FOLDER);
        if (!Files.exists(folder.resolve(LISTS))) {
            return Optional.empty();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            List<FeedDeclaration> feeds = entries.filter(entry -> Files.exists(entry.resolve("feed.toml")))
                    .map(entry -> new DeclarationFile(project, entry.resolve("feed.toml"))
                            .feed(String.valueOf(entry.getFileName())))
                    .sorted(ORDER)
                    .toList();
            return Optional.of(
                    new DeclaredFeeds(project, new DeclarationFile(project, folder.resolve(LISTS)).task(), feeds));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static DeclaredFeeds of(Project project) {
        return find(project)
                .orElseThrow(() -> Refusals.of(
                        "%s declares no feeds: it has no %s/%s.".formatted(project.root(), FOLDER, LISTS),
                        "Write a project with `firn init DIR` or `firn init --empty DIR`. One from release 0.1.0 takes that"
                                + " project's migrations/ and env/common.toml in place of its own."));
    }

    Project project() {
        return project;
    }

    String task() {
        return task;
    }

    Optional<FeedDeclaration> named(String name) {
        return feeds.stream().filter(feed -> feed.name().equals(name)).findFirst();
    }

    /** The columns by which the feeds know a person. */
    List<String> personColumns() {
        return feeds.stream().flatMap(feed -> feed.person().stream()).distinct().toList();
    }

    List<String> names() {
        return feeds.stream().map(FeedDeclaration::name).toList();
    }

    /** With this feed in place of any of its name. */
    DeclaredFeeds with(FeedDeclaration feed) {
        Stream<FeedDeclaration> others =
                feeds.stream().filter(other -> !other.name().equals(feed.name()));
        return new DeclaredFeeds(
                project,
                task,
                Stream.concat(others, Stream.of(feed)).sorted(ORDER).toList());
    }

    Path folder(FeedDeclaration feed) {
        return project.root().resolve(FOLDER).resolve(feed.name());
    }

    Path rules(FeedDeclaration feed) {
        return new MigrationFolders(project)
                .place("repeatable/3_rules/R__2%s_parsed_%s.sql"
                        .formatted(feed.handWritten().number(), feed.name()));
    }

    /** Whether other feeds' pipes need a stage of their own. */
    boolean isBucketTaken() {
        return feeds.stream().anyMatch(feed -> feed.handWritten().ownsBucket());
    }

    /** The text of every file that is written, and written again, from the declarations. */
    Map<Path, String> written() {
        Map<String, String> files = new LinkedHashMap<>();
        for (FeedDeclaration feed : feeds) {
            files.putAll(ofFeed(feed));
        }
        Map<String, Object> lists = TemplateModel.of(feeds, task);
        files.put("repeatable/1_stage/R__140_feeds.sql", Templates.file("list-feeds.sql", lists));
        files.put("repeatable/2_stream/R__320_" + task + ".sql", Templates.file("list-merges.sql", lists));
        files.put("repeatable/checks/R__590_silver_differences.sql", Templates.file("list-differences.sql", lists));
        files.put("repeatable/recovery/R__595_feed_corrections.sql", Templates.file("list-corrections.sql", lists));
        files.put("repeatable/recovery/R__630_renew_stream.sql", Templates.file("list-streams.sql", lists));
        files.put("repeatable/erasure/R__640_erase.sql", Templates.file("list-erasures.sql", lists));
        MigrationFolders folders = new MigrationFolders(project);
        Map<Path, String> placed = new LinkedHashMap<>();
        files.forEach((path, text) -> placed.put(folders.place(path), MARK + "\n" + text));
        return placed;
    }

    Map<String, String> ofFeed(FeedDeclaration feed) {
        String name = feed.name();
        String number = feed.handWritten().number();
        Map<String, String> templates = new LinkedHashMap<>();
        templates.put("repeatable/4_merge/R__280_reject_" + name, "reject");
        templates.put("repeatable/4_merge/R__3%s_merge_%s_files".formatted(number, feed.singular()), "merge");
        templates.put("repeatable/checks/R__360_known_" + name, "known");
        templates.put("repeatable/checks/R__5%s_check_%s".formatted(number, name), "check");
        templates.put("repeatable/recovery/R__270_forget_" + name, "forget");
        templates.put("repeatable/recovery/R__340_retract_" + name, "retract");
        if (feed.person().isPresent()) {
            templates.put("repeatable/erasure/R__275_erase_" + name, "erase");
        }
        if (feed.hasPipe()) {
            templates.put("s3/R__730_" + name + "_pipe", "pipe");
            if (isBucketTaken()) {
                templates.put("s3/R__705_s3_feeds_stage", "feeds-bucket");
            }
        }
        Map<String, Object> model = TemplateModel.of(feed);
        model.put("bucket", isBucketTaken() ? "bronze.feeds_bucket" : "bronze.bucket");
        Map<String, String> files = new LinkedHashMap<>();
        templates.forEach((path, template) -> files.put(path + ".sql", Templates.file(template + ".sql", model)));
        return files;
    }

    /** Comments, spacing and the case of words make no mismatch. */
    public List<Mismatch> mismatches() {
        List<Mismatch> mismatches = new ArrayList<>();
        written().forEach((file, wanted) -> {
            if (!Files.exists(file)) {
                mismatches.add(new Mismatch(project.display(file), 0));
            } else if (!isKeptByHand(file)) {
                firstDifference(FileEdits.read(file), wanted)
                        .ifPresent(line -> mismatches.add(new Mismatch(project.display(file), line)));
            }
        });
        return mismatches;
    }

    private static Optional<Integer> firstDifference(String actual, String wanted) {
        List<String> expected = tokens(wanted);
        List<String> lines = actual.lines().toList();
        int agreed = 0;
        for (int index = 0; index < lines.size(); index++) {
            for (String token : tokens(lines.get(index))) {
                if (agreed == expected.size() || !expected.get(agreed++).equals(token)) {
                    return Optional.of(index + 1);
                }
            }
        }
        return agreed == expected.size() ? Optional.empty() : Optional.of(lines.size());
    }

    private static List<String> tokens(String sql) {
        return TOKEN.matcher(sql)
                .results()
                .map(match -> match.group())
                .filter(token -> !token.startsWith("--"))
                .map(token -> token.startsWith("'") ? token : token.toLowerCase(Locale.ROOT))
                .toList();
    }

    /** What {@code firn new sql} does. */
    public FileEdits rewrite() {
        FileEdits edits = new FileEdits(project);
        written().forEach((file, text) -> {
            if (!Files.exists(file) || !isKeptByHand(file)) {
                edits.put(file, text);
            }
        });
        return edits;
    }

    private static boolean isKeptByHand(Path file) {
        return !FileEdits.read(file).contains(MARK);
    }
}
