package dev.firn.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.firn.failure.Failure;
import dev.firn.feed.DeclaredFeeds;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

/**
 * What a release's {@code new feed} and {@code new column} wrote into files that people edit too, as that release's
 * {@code commands.toml} describes it. With those lines in the base, only a person's edits count as the owner's. A
 * release whose commands edit no such file needs no description.
 */
final class CommandEdits {
    private static final DefaultMustacheFactory MUSTACHE = new DefaultMustacheFactory();

    private final JsonNode release;
    private final String rulesTemplate;
    private final List<Declared> feeds = new ArrayList<>();

    /** A feed's declaration as the owner has it, and as {@code init} wrote it, if it did. */
    private record Declared(String name, JsonNode toml, JsonNode shipped) {}

    CommandEdits(MergeBase base, ProjectFiles ours) throws IOException {
        TomlMapper toml = new TomlMapper();
        release = toml.readTree(resource(base.version() + "/commands.toml"));
        rulesTemplate = resource(base.version() + "/rules.sql.mustache");
        for (String path : ours.migrations()) {
            if (path.matches(DeclaredFeeds.FOLDER + "/\\w+/feed\\.toml")) {
                try {
                    feeds.add(new Declared(
                            path.split("/", -1)[3], toml.readTree(ours.text(path)), toml.readTree(base.text(path))));
                } catch (JacksonException invalid) {
                    throw Failure.badInput(
                                    "usage",
                                    path + " is not valid TOML: " + invalid.getOriginalMessage(),
                                    "Correct it, commit and try again.")
                            .causedBy(invalid);
                }
            }
        }
    }

    /** The feed whose rules the commands wrote into this file. */
    Optional<String> feedOfRules(String path) {
        return withRules(path).map(Declared::name);
    }

    /** The file as those commands would have left it, had nobody else touched it. */
    String applyTo(String path, String initial) {
        Optional<Declared> ruled = withRules(path);
        if (ruled.isPresent()) {
            return fill(rulesTemplate, model(ruled.get()));
        }
        String text = initial;
        for (JsonNode slot : release.path("inserted")) {
            for (Declared feed : feeds) {
                if (slot.path("file").asString().equals(ProjectFiles.name(path))
                        && slot.path("feed").asString().equals(feed.name())) {
                    text = insert(text, slot, feed);
                }
            }
        }
        return text;
    }

    String withoutLeftovers(String text) {
        return release.optional("dropped")
                .map(line -> text.replaceAll("(?m)^(?:" + line.asString() + ")\n", ""))
                .orElse(text);
    }

    /** Where a file that was written into its feed's folder belongs now. */
    Optional<String> newPlace(String path) {
        return release.path("folders")
                .propertyStream()
                .filter(move -> path.matches(DeclaredFeeds.FOLDER + "/\\w+/" + move.getKey() + "\\w+\\.sql"))
                .map(move -> move.getValue().asString() + "/" + ProjectFiles.name(path))
                .findFirst();
    }

    private Optional<Declared> withRules(String path) {
        return feeds.stream()
                .filter(feed -> release.has("rules") && !feed.toml().has("hand_written"))
                .filter(feed -> ProjectFiles.name(path)
                        .matches(fill(release.path("rules").asString(), Map.of("feed", feed.name()))))
                .findFirst();
    }

    private String insert(String text, JsonNode slot, Declared feed) {
        List<String> added = feed.toml().path("columns").propertyNames().stream()
                .filter(name -> !feed.shipped().path("columns").has(name))
                .flatMap(name ->
                        fill(slot.path("add").asString(), column(feed, name)).lines())
                .toList();
        StringBuilder result = new StringBuilder();
        String indent = "";
        for (String line : text.lines().toList()) {
            if (line.strip().equals(slot.path("before").asString())) {
                for (String each : added) {
                    result.append(indent).append(each).append('\n');
                }
            }
            result.append(line).append('\n');
            indent = line.substring(0, line.length() - line.stripLeading().length());
        }
        return result.toString();
    }

    private Map<String, Object> model(Declared feed) {
        List<String> all = List.copyOf(feed.toml().path("columns").propertyNames());
        String singular = feed.toml().path("singular").asString(feed.name());
        String version = feed.toml().path("version").asString("");
        String deleted = feed.toml().path("deleted").asString("");
        Stream<String> deciding =
                deleted.isEmpty() ? Stream.empty() : Stream.concat(key(feed).stream(), Stream.of(version, deleted));
        return Map.of(
                "feed",
                feed.name(),
                "singular",
                singular,
                "noun",
                singular.equals(feed.name()) ? "key" : singular.replace('_', ' '),
                "version",
                version,
                "deleted",
                deleted,
                "keys_list",
                String.join(", ", key(feed)),
                "columns",
                all.stream().map(name -> column(feed, name)).toList(),
                "judged",
                Stream.concat(deciding, all.stream())
                        .filter(all::contains)
                        .distinct()
                        .map(name -> column(feed, name))
                        .toList());
    }

    private Map<String, Object> column(Declared feed, String name) {
        JsonNode declared = feed.toml().path("columns").path(name);
        String kind = (declared.isObject() ? declared.path("kind") : declared).asString("");
        String parser = release.path("parsers").path(kind).asString("");
        Map<String, Object> model = new HashMap<>();
        model.put("name", name);
        model.put("cleaned", parser.isEmpty() ? name : name + "_text");
        model.put("scale", declared.path("scale").asString(release.path("scale").asString("")));
        model.put("parser", fill(parser, model));
        model.put(
                "required",
                key(feed).contains(name) || declared.path("required").asBoolean(false));
        model.put("isDeletion", name.equals(feed.toml().path("deleted").asString("")));
        return model;
    }

    private static List<String> key(Declared feed) {
        JsonNode key = feed.toml().path("key");
        return (key.isArray() ? key.valueStream() : Stream.of(key))
                .map(part -> part.asString(""))
                .toList();
    }

    private static String fill(String template, Map<String, Object> model) {
        return MUSTACHE.compile(new StringReader(template), "")
                .execute(new StringWriter(), model)
                .toString();
    }

    /** Empty if there is none. */
    private static String resource(String name) throws IOException {
        try (InputStream stream = CommandEdits.class.getResourceAsStream(name)) {
            return stream == null ? "" : new String(stream.readAllBytes(), UTF_8);
        }
    }
}
