package dev.firn.feed;

import dev.firn.intake.ReadOptions;
import dev.firn.intake.profile.Profile;
import dev.firn.intake.profile.Profiles;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Namespace;
import dev.firn.schema.Schema;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Timeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What {@code firn new feed} would write, and why.
 *
 * @param columns for each: its header, name, kind and the reason for that
 */
public record NewFeed(String name, List<List<String>> columns, List<String> reasons, FileEdits edits) {
    private static final Pattern CREATED =
            Pattern.compile("(?im)^\\s*create\\s+(?:\\w+\\s+){1,6}?((?:bronze|silver|ops)\\.\\w+)");
    private static final Pattern S3_URL =
            Pattern.compile("(?m)^s3_url\\s*=\\s*[\"'](s3\\w*://[^/\"']+)([^\"']*?)/*[\"'].*$");

    public static NewFeed propose(Environment environment, FeedRequest request) throws IOException {
        Project project = environment.project();
        DeclaredFeeds before = DeclaredFeeds.of(project);
        String name = Identifiers.require(request.name(), "feed");
        if (before.named(name).isPresent()) {
            throw Refusals.of(
                    "the feed %s already exists.".formatted(name),
                    "Choose another name, or add to it with `firn new column`.");
        }
        Proposal proposal = new Proposal(request, name, before.personColumns());
        List<Environment> withBucket = project.environmentNames().stream()
                .map(project::environment)
                .filter(each -> each.locations().stream().anyMatch(location -> location.endsWith("migrations/s3")))
                .toList();
        FeedDeclaration feed = withFreeNames(proposal.declaration(name, !withBucket.isEmpty()), before, environment);
        DeclaredFeeds after = before.with(feed);
        Map<String, Object> model = TemplateModel.of(feed);

        FileEdits edits = before.generated().follow(after);
        edits.create(after.declaration(feed), Templates.file("feed.toml", model));
        edits.create(NextMigration.path(environment, "create_" + name), Templates.file("tables.sql", model));
        edits.create(after.rules(feed), Templates.file("rules.sql", model));
        if (!proposal.options().equals(ReadOptions.DETECT)) {
            Profiles profiles = Profiles.ofProject(project.root());
            edits.create(profiles.file(name), Profiles.text(new Profile(name, name, List.of(), proposal.options())));
        }
        MadeUpFiles madeUp = new MadeUpFiles(project, feed);
        edits.create(madeUp.sample(), new MadeUpRows(feed).sample(proposal.options(), proposal.columns()));
        edits.create(madeUp.test(), madeUp.testText(after.task()));

        List<String> reasons = new ArrayList<>(proposal.reasons());
        withBucket.forEach(each -> reasons.add(pipeNote(each, after, name, edits)));
        if (feed.hasPipe()
                && proposal.columns().stream()
                        .anyMatch(column -> !column.header().equalsIgnoreCase(column.name()))) {
            reasons.add("A pipe reads CSV whose header has the columns' own names, which this sample's is not.");
        }
        List<List<String>> columns = proposal.columns().stream()
                .map(column -> List.of(
                        column.header(),
                        column.name(),
                        column.kind().word(),
                        column.guess().why()))
                .toList();
        return new NewFeed(name, columns, reasons, edits);
    }

    /** Falls back on the feed's own name as its singular, where {@code order} beside {@code orders} would collide. */
    private static FeedDeclaration withFreeNames(
            FeedDeclaration proposed, DeclaredFeeds before, Environment environment) {
        List<SourceFile> files = SourceFile.of(environment);
        Set<String> taken =
                Timeline.replay(Schema.EMPTY, files, Namespace.of(environment, files)).end().objects().stream()
                        .map(DatabaseObject::toString)
                        .collect(Collectors.toSet());
        Optional<String> clash = Optional.empty();
        for (FeedDeclaration feed : List.of(proposed, proposed.withSingular(proposed.name()))) {
            Map<String, Object> model = TemplateModel.of(feed);
            Stream<String> own = before.generated().ofFeed(feed).entrySet().stream()
                    .filter(file -> !file.getKey().startsWith("s3/"))
                    .map(Map.Entry::getValue);
            clash = created(Stream.concat(
                            own, Stream.of(Templates.file("tables.sql", model), Templates.file("rules.sql", model))))
                    .stream()
                    .filter(taken::contains)
                    .sorted()
                    .findFirst();
            if (clash.isEmpty()) {
                return feed;
            }
        }
        throw Refusals.of(
                "a feed called %s needs the name %s, which a migration already has."
                        .formatted(proposed.name(), clash.orElseThrow()),
                "Choose another name.");
    }

    private static Set<String> created(Stream<String> scripts) {
        return scripts.flatMap(script -> CREATED.matcher(script).results())
                .map(match -> match.group(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
    }

    /** Says where the pipe listens, and first gives the environment a place for that if it needs one. */
    private static String pipeNote(Environment environment, DeclaredFeeds feeds, String name, FileEdits edits) {
        String note = "In %s, its pipe reads %s%s/.";
        Optional<String> url = environment.placeholder(feeds.isBucketTaken() ? "s3_feeds_url" : "s3_url");
        if (url.isPresent()) {
            return note.formatted(environment.name(), url.get().replaceAll("/*$", "/"), name);
        }
        List<Path> files = new ArrayList<>(environment.files());
        Collections.reverse(files);
        for (Path file : files.stream().filter(Files::exists).toList()) {
            String text = Project.text(file);
            Matcher line = S3_URL.matcher(text);
            if (line.find() && !line.group(2).isEmpty()) {
                String beside = line.group(1) + line.group(2) + "-feeds/";
                edits.put(
                        file,
                        text.substring(0, line.end()) + "\ns3_feeds_url = \"" + beside + "\""
                                + text.substring(line.end()));
                return note.formatted(environment.name(), beside, name)
                        + " The storage integration must allow that location.";
            }
        }
        throw Refusals.of(
                "in %s, one pipe reads all of s3_url, so another feed's files need a place outside it."
                        .formatted(environment.name()),
                "Set s3_feeds_url beside s3_url in %s, and try again.".formatted(environment.fileName()));
    }
}
