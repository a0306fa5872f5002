package dev.firn.feed;

import dev.firn.intake.ReadOptions;
import dev.firn.intake.Text;
import dev.firn.intake.profile.Profile;
import dev.firn.intake.profile.Profiles;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.dataformat.toml.TomlMapper;

/** What {@code firn new column} writes before it does as {@code firn new sql}: a line in the declaration, and the generated files. */
public final class NewColumn {

    /** The table of columns in a declaration, up to the end of its last entry. */
    private static final Pattern COLUMNS =
            Pattern.compile("(?m)^\\[columns].*(?:\\n(?:[ \\t]*(?:#.*)?\\n)*+[ \\t]*[\\w\"'].*)*+");

    private final Environment environment;
    private final DeclaredFeeds before;

    private final DeclaredColumn column;
    private final FeedDeclaration feed;

    private final FileEdits edits;

    private NewColumn(Environment environment, String feedName, String name, ColumnKind kind, boolean isPersonal) {
        this.environment = environment;
        before = DeclaredFeeds.of(environment.project());
        FeedDeclaration old = before.named(feedName.toLowerCase(Locale.ROOT))
                .orElseThrow(() -> Refusals.of(
                        "there is no feed %s.".formatted(Text.quoted(feedName)),
                        before.all().isEmpty()
                                ? "Add it with `firn new feed`."
                                : "Choose one of "
                                        + before.all().stream()
                                                .map(FeedDeclaration::name)
                                                .collect(Collectors.joining(", "))
                                        + "."));
        column = DeclaredColumn.of(Identifiers.require(name, "column"), kind, DeclaredColumn.USUAL_SCALE)
                .personal(isPersonal);
        if (Identifiers.clashes(
                column.name(),
                old.columns().stream().flatMap(each -> each.names().stream()).toList())) {
            throw Refusals.of(
                    "the feed %s already has a column like %s.".formatted(old.name(), column.name()),
                    "Choose another name.");
        }
        feed = old.withColumns(
                Stream.concat(old.columns().stream(), Stream.of(column)).toList());
        feed.fault().ifPresent(fault -> {
            throw Refusals.of(fault + ".", "Set `person` in the feed's declaration and run `firn new sql` first.");
        });

        edits = before.generated().follow(before.with(feed));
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

        change.declare();
        header.ifPresent(change::map);
        return change.edits;
    }

    private void declare() {
        Path file = before.declaration(feed);
        String text = Project.text(file);
        Matcher table = COLUMNS.matcher(text);
        if (!table.find()) {
            throw Refusals.of(
                    environment.project().display(file) + " has no line [columns].", "List its columns under one.");
        }
        String entry = "\n" + column.name() + " = " + column.declared();
        edits.put(file, text.substring(0, table.end()) + entry + text.substring(table.end()));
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
        ReadOptions wanted = profile.options().withMapping(mapping);
        if (!Files.exists(file) || Project.text(file).equals(Profiles.text(profile))) {
            edits.put(file, Profiles.text(new Profile(profile.name(), profile.feed(), profile.landmarks(), wanted)));
            return;
        }
        // A profile that someone has edited only gains a last line, and only if it then reads as it should.
        String entry = new TomlMapper().writeValueAsString(Map.of("map", Map.of(header, column.name())));
        String longer = Project.text(file).stripTrailing() + "\n" + entry;
        if (!readsAs(longer, wanted)) {
            throw Refusals.of(
                    "%s has no clear place for %s."
                            .formatted(environment.project().display(file), entry.strip()),
                    "Leave out --header, and add that to the profile by hand.");
        }
        edits.put(file, longer);
    }

    private static boolean readsAs(String profile, ReadOptions wanted) {
        try {
            return Profiles.options(profile).equals(wanted);
        } catch (JacksonException | IllegalArgumentException invalid) {
            return false;
        }
    }
}
