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
    private static final String FEEDS_VIEW = "R__140_feeds.sql";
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
        // The lists keep the order that they have, which after a merge in git may be any.
        String listed = Files.exists(folder.resolve(FEEDS_VIEW)) ? FileEdits.read(folder.resolve(FEEDS_VIEW)) : "";
        try (Stream<Path> entries = Files.list(folder)) {
            List<FeedDeclaration> feeds = entries.filter(entry -> Files.exists(entry.resolve("feed.toml")))
                    .sorted()
                    .map(entry -> new DeclarationFile(project, entry.resolve("feed.toml"))
                            .feed(String.valueOf(entry.getFileName())))
                    .sorted(Comparator.comparing(
                            feed -> listed.indexOf("('" + feed.name() + "',"), Integer::compareUnsigned))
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

    /** With this feed in place of the one of its name, or else last. */
    DeclaredFeeds with(FeedDeclaration feed) {
        List<FeedDeclaration> all = new ArrayList<>(feeds);
        named(feed.name()).ifPresentOrElse(old -> all.set(all.indexOf(old), feed), () -> all.add(feed));
        return new DeclaredFeeds(project, task, all);
    }

    Path folder(FeedDeclaration feed) {
        return project.root().resolve(FOLDER).resolve(feed.name());
    }

    Path rules(FeedDeclaration feed) {
        return folder(feed)
                .resolve("R__2%s_parsed_%s.sql".formatted(feed.handWritten().number(), feed.name()));
    }

    /** Whether other feeds' pipes need a stage of their own. */
    boolean isBucketTaken() {
        return feeds.stream().anyMatch(feed -> feed.handWritten().ownsBucket());
    }

    /** The text of every file that is written, and written again, from the declarations. */
    Map<Path, String> written() {
        Map<Path, String> files = new LinkedHashMap<>();
        Path s3 = project.root().resolve("migrations/s3");
        for (FeedDeclaration feed : feeds) {
            Map<String, Object> model = TemplateModel.of(feed);
            String number = feed.handWritten().number();
            Path folder = folder(feed);
            files.put(folder.resolve("R__270_forget_" + feed.name() + ".sql"), Templates.file("forget.sql", model));
            if (feed.person().isPresent()) {
                files.put(folder.resolve("R__275_erase_" + feed.name() + ".sql"), Templates.file("erase.sql", model));
            }
            files.put(folder.resolve("R__280_reject_" + feed.name() + ".sql"), Templates.file("reject.sql", model));
            files.put(folder.resolve("R__360_known_" + feed.name() + ".sql"), Templates.file("known.sql", model));
            files.put(folder.resolve("R__340_retract_" + feed.name() + ".sql"), Templates.file("retract.sql", model));
            files.put(
                    folder.resolve("R__3%s_merge_%s_files.sql".formatted(number, feed.singular())),
                    Templates.file("merge.sql", model));
            files.put(
                    folder.resolve("R__5%s_check_%s.sql".formatted(number, feed.name())),
                    Templates.file("check.sql", model));
            if (feed.hasPipe()) {
                model.put("bucket", isBucketTaken() ? "bronze.feeds_bucket" : "bronze.bucket");
                files.put(s3.resolve("R__730_" + feed.name() + "_pipe.sql"), Templates.file("pipe.sql", model));
                if (isBucketTaken()) {
                    files.put(s3.resolve("R__705_s3_feeds_stage.sql"), Templates.file("feeds-bucket.sql", model));
                }
            }
        }
        Map<String, Object> lists = TemplateModel.of(feeds, task);
        Path folder = project.root().resolve(FOLDER);
        files.put(folder.resolve(FEEDS_VIEW), Templates.file("list-feeds.sql", lists));
        files.put(folder.resolve("R__320_" + task + ".sql"), Templates.file("list-merges.sql", lists));
        files.put(folder.resolve("R__590_silver_differences.sql"), Templates.file("list-differences.sql", lists));
        files.put(folder.resolve("R__595_feed_corrections.sql"), Templates.file("list-corrections.sql", lists));
        files.put(folder.resolve("R__630_renew_stream.sql"), Templates.file("list-streams.sql", lists));
        files.put(folder.resolve("R__640_erase.sql"), Templates.file("list-erasures.sql", lists));
        files.replaceAll((path, text) -> MARK + "\n" + text);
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
        addMergeRule(edits);
        return edits;
    }

    /** Has git keep both sides' lines where two branches have each added a feed to the lists. */
    void addMergeRule(FileEdits edits) {
        Path attributes = project.root().resolve(FOLDER).resolve(".gitattributes");
        if (!Files.exists(attributes)) {
            edits.create(
                    attributes,
                    "# Two branches that each add a feed both keep their lines in these lists.\n/R__*.sql merge=union\n");
        }
    }

    private static boolean isKeptByHand(Path file) {
        return !FileEdits.read(file).contains(MARK);
    }
}
