package dev.firn.feed;

import dev.firn.feed.FeedDeclaration.FollowedStream;
import dev.firn.feed.FeedDeclaration.HandWritten;
import dev.firn.project.Project;
import dev.firn.project.ProjectException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** Reads the TOML files of feeds. Every value that reaches SQL is held to a pattern here. */
final class DeclarationFile {
    private static final String NAME = "[a-z][a-z0-9_]*";
    private static final String QUALIFIED = NAME + "\\." + NAME;

    private final String shown;
    private final JsonNode toml;

    DeclarationFile(Project project, Path file) {
        shown = project.display(file);
        try {
            toml = new TomlMapper().readTree(Project.text(file));
        } catch (JacksonException failure) {
            throw faulty(failure.getOriginalMessage()
                    + (failure.getLocation() == null
                            ? ""
                            : ", on line " + failure.getLocation().getLineNr()));
        }
    }

    /** Of {@code lists.toml}: the task that merges every feed, without its schema. */
    String task() {
        requireOnly(toml, "task");
        return text(toml, "task", NAME).orElseThrow(() -> faulty("it names no task"));
    }

    FeedDeclaration feed(String name) {
        requireOnly(
                toml,
                "singular",
                "key",
                "version",
                "deleted",
                "snapshot",
                "append",
                "history",
                "person",
                "max_silence_hours",
                "pipe",
                "retired",
                "hand_written",
                "columns");
        Optional<String> deleted = text(toml, "deleted", NAME + "(=" + FeedMode.WORD + ")?");
        FeedDeclaration feed = new FeedDeclaration(
                checked(name, "its folder's name", NAME),
                text(toml, "singular", NAME).orElse(name),
                toml.path("columns")
                        .propertyStream()
                        .map(entry -> column(entry.getKey(), entry.getValue()))
                        .toList(),
                toml.path("key").isArray()
                        ? toml.path("key")
                                .valueStream()
                                .map(part -> part.asString(""))
                                .toList()
                        : text(toml, "key", NAME).stream().toList(),
                text(toml, "version", NAME),
                deleted.map(text -> text.replaceAll("=.*", "")),
                new FeedMode(
                        flag(toml, "snapshot", false),
                        flag(toml, "append", false),
                        flag(toml, "history", false),
                        deleted.filter(text -> text.contains("=")).map(text -> text.replaceAll(".*=", ""))),
                text(toml, "person", NAME),
                text(toml, "max_silence_hours", "[0-9]{1,6}|\\$\\{\\w+}").orElse("0"),
                flag(toml, "pipe", false),
                flag(toml, "retired", false),
                handWritten(toml.path("hand_written")));
        feed.fault().ifPresent(fault -> {
            throw faulty(fault);
        });
        return feed;
    }

    private DeclaredColumn column(String name, JsonNode value) {
        requireOnly(value, "kind", "scale", "required", "alternative", "role", "stored", "personal", "was");
        String kind = value.isObject() ? value.path("kind").asString("") : value.asString("");
        return new DeclaredColumn(
                checked(name, "a column's name", NAME),
                List.of(ColumnKind.values()).stream()
                        .filter(known -> known.word().equals(kind))
                        .findFirst()
                        .orElseThrow(() -> faulty("the column " + name + " has the unknown kind '" + kind + "'")),
                text(value, "scale", "1[0-8]|[0-9]").map(Integer::valueOf).orElse(DeclaredColumn.USUAL_SCALE),
                flag(value, "required", false),
                text(value, "alternative", "[a-z0-9_,]+").orElse(""),
                text(value, "role", NAME).orElse(""),
                flag(value, "stored", true),
                flag(value, "personal", false),
                value.path("was").isArray()
                        ? names(value, "was")
                        : text(value, "was", NAME).stream().toList());
    }

    private HandWritten handWritten(JsonNode table) {
        requireOnly(
                table, "number", "owns_bucket", "streams", "columns", "line_columns", "derived_columns", "combines");
        return new HandWritten(
                text(table, "number", "[0-9]{2}").orElse(HandWritten.NONE.number()),
                flag(table, "owns_bucket", false),
                table.path("streams")
                        .valueStream()
                        .map(stream -> new FollowedStream(
                                required(stream, "name", QUALIFIED),
                                required(stream, "renew", QUALIFIED),
                                required(stream, "mend", QUALIFIED),
                                text(stream, "offences", QUALIFIED)))
                        .toList(),
                names(table, "columns"),
                names(table, "line_columns"),
                names(table, "derived_columns"),
                flag(table, "combines", false));
    }

    private List<String> names(JsonNode table, String key) {
        return table.path(key)
                .valueStream()
                .map(name -> checked(name.asString(""), "a name in " + key, NAME))
                .toList();
    }

    private void requireOnly(JsonNode table, String... keys) {
        for (String key : table.propertyNames()) {
            if (!List.of(keys).contains(key)) {
                throw faulty("it has the key " + key + ", which is not one of " + String.join(", ", keys));
            }
        }
    }

    private boolean flag(JsonNode table, String key, boolean otherwise) {
        return text(table, key, "true|false").map(Boolean::valueOf).orElse(otherwise);
    }

    private String required(JsonNode table, String key, String pattern) {
        return text(table, key, pattern).orElseThrow(() -> faulty("an entry lacks its " + key));
    }

    private Optional<String> text(JsonNode table, String key, String pattern) {
        return table.optional(key)
                .map(value -> checked(value.isValueNode() ? value.asString() : value.toString(), key, pattern));
    }

    private String checked(String value, String what, String pattern) {
        if (!value.matches(pattern)) {
            throw faulty(what + " cannot be '" + value + "'");
        }
        return value;
    }

    private ProjectException faulty(String cause) {
        return Refusals.of(shown + " is not a valid declaration: " + cause + ".", "Correct it.");
    }
}
