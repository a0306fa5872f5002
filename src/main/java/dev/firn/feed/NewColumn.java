package dev.firn.feed;

import dev.firn.intake.ReadOptions;
import dev.firn.intake.Text;
import dev.firn.intake.profile.Profile;
import dev.firn.intake.profile.Profiles;
import dev.firn.project.Environment;
import dev.firn.project.Migration;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code firn new column} would write: one more column in a feed's tables, rules and written SQL. */
public final class NewColumn {
    private static final Pattern CUSTOM = Pattern.compile("(?i)refresh\\s+using");

    private final Environment environment;
    private final DeclaredFeeds before;
    private final FeedDeclaration old;
    private final DeclaredColumn column;
    private final FeedDeclaration feed;
    private final FileEdits edits;

    private NewColumn(Environment environment, String feedName, String name, ColumnKind kind, boolean isPersonal) {
        this.environment = environment;
        before = DeclaredFeeds.of(environment.project());
        old = before.named(feedName.toLowerCase(Locale.ROOT))
                .orElseThrow(() -> Refusals.of(
                        "there is no feed %s.".formatted(Text.quoted(feedName)),
                        before.names().isEmpty()
                                ? "Add it with `firn new feed`."
                                : "Choose one of " + String.join(", ", before.names()) + "."));
        column = DeclaredColumn.of(Identifiers.require(name, "column"), kind).personal(isPersonal);
        feed = old.with(column);
        feed.fault().ifPresent(fault -> {
            throw Refusals.of(fault + ".", "Set `person` in the feed's declaration and run `firn new sql` first.");
        });
        edits = new FileEdits(environment.project());
    }

    /** The header is what files call the column, if the loader would not take that for its name. */
    public static FileEdits plan(
            Environment environment,
            String feed,
            String name,
            ColumnKind kind,
            boolean isPersonal,
            Optional<String> header) {
        NewColumn change = new NewColumn(environment, feed, name, kind, isPersonal);
        change.requireFreeName();
        change.addToFeed();
        change.redefineReaders();
        header.ifPresent(change::map);
        return change.edits;
    }

    private void requireFreeName() {
        if (Identifiers.clashes(
                column.name(), old.columns().stream().map(DeclaredColumn::name).toList())) {
            throw Refusals.of(
                    "the feed %s already has a column like %s.".formatted(feed.name(), column.name()),
                    "Choose another name.");
        }
        List<Path> rules = new ArrayList<>(List.of(before.rules(old)));
        old.handWritten()
                .slots()
                .forEach(slot ->
                        rules.add(new MigrationFolders(environment.project()).place("repeatable/" + slot.file())));
        Pattern alias =
                Pattern.compile("(?i)\\bas (" + column.name() + "|" + column.cleaned() + "),?$", Pattern.MULTILINE);
        for (Path file : rules) {
            if (alias.matcher(FileEdits.read(file)).find()) {
                throw Refusals.of(
                        "%s already uses the name %s."
                                .formatted(environment.project().display(file), column.name()),
                        "Choose another name.");
            }
        }
    }

    private void addToFeed() {
        Path declaration = before.folder(feed).resolve("feed.toml");
        Matcher table =
                Pattern.compile("(?ms)^\\[columns].*?(?=\\s*(^\\[|\\z))").matcher(edits.text(declaration));
        if (!table.find()) {
            throw Refusals.of(
                    environment.project().display(declaration) + " has no line [columns].",
                    "List its columns under one.");
        }
        String entry = "%s = %s".formatted(column.name(), column.declared());
        edits.put(
                declaration,
                new StringBuilder(edits.text(declaration))
                        .insert(table.end(), "\n" + entry)
                        .toString());

        Map<String, Object> model = TemplateModel.of(feed, column);
        String tables = Templates.file("column.sql", model);
        edits.create(NextMigration.path(environment, "add_%s_%s".formatted(feed.name(), column.name())), tables);

        Amendment amendment = new Amendment(before, edits);
        if (old.handWritten().slots().isEmpty()) {
            amendment.apply(
                    before.rules(old),
                    Templates.file("rules.sql", TemplateModel.of(old)),
                    Templates.file("rules.sql", TemplateModel.of(feed)));
        }
        old.handWritten()
                .slots()
                .forEach(slot -> amendment.insert(
                        new MigrationFolders(environment.project()).place("repeatable/" + slot.file()),
                        slot.before(),
                        Templates.lines(slot.add(), model)));
        amendment.follow(before.with(feed));
        amendment.requirePlaced("""
                Put back the lines named there and try again. Or do it all by hand: add the column to each step of the rules as
                above, add `%s` to %s, run `firn new sql`, and put this in a `firn new migration`:
                %s""".formatted(
                        entry,
                        environment.project().display(declaration),
                        tables.replaceAll("--.*\n|(?<=\n)\n", "").strip()));
    }

    private void redefineReaders() {
        for (Migration migration : environment.migrations()) {
            if (migration.isRepeatable() && CUSTOM.matcher(migration.source()).find()) {
                String text = edits.text(migration.path());
                String marked = RefreshMarks.renew(text, feed.name(), column.name());
                if (!marked.equals(text)) {
                    edits.put(migration.path(), marked);
                }
            }
        }
    }

    private void map(String header) {
        Profiles profiles = Profiles.ofProject(environment.project().root());
        Path file = profiles.file(feed.name());
        Profile profile = Files.exists(file)
                ? profiles.named(feed.name())
                : new Profile(feed.name(), feed.name(), List.of(), ReadOptions.DETECT);
        Map<String, String> mapping =
                new LinkedHashMap<>(profile.options().rules().mapping());
        if (mapping.containsKey(header) && !mapping.get(header).equals("-")) {
            throw Refusals.of(
                    "%s is already read as %s.".formatted(Text.quoted(header), mapping.get(header)),
                    "Name another header.");
        }
        mapping.put(header, column.name());
        String written = Profiles.text(new Profile(
                profile.name(),
                profile.feed(),
                profile.landmarks(),
                profile.options().withMapping(mapping)));
        if (!Files.exists(file)) {
            edits.create(file, written);
            return;
        }
        Amendment amendment = new Amendment(before, edits);
        amendment.apply(file, Profiles.text(profile), written);
        amendment.requirePlaced("Leave out --header, and add that to the profile by hand.");
    }
}
