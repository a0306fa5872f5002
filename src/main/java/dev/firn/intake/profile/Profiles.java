package dev.firn.intake.profile;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.ReadOptions.DateOrder;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.ReadOptions.Repeats;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** A folder of profiles, one TOML file each. The folder need not exist. */
public record Profiles(Path folder) {
    private static final String SUFFIX = ".toml";
    private static final List<String> KEYS = List.of(
            "feed",
            "recognise",
            "lines",
            "last-wins",
            "columns",
            "sheet",
            "date-order",
            "decimal",
            "encoding",
            "timezone",
            "map",
            "set",
            "values",
            "where");

    /** The profiles of the project in this folder. */
    public static Profiles ofProject(Path root) {
        return new Profiles(root.resolve("env").resolve("profiles"));
    }

    public List<Profile> all() {
        return names().stream().map(this::read).toList();
    }

    public Profile named(String name) {
        if (!names().contains(name)) {
            throw new RefusedFileException(
                    "--as " + name,
                    "unknown-profile",
                    "There is no env/profiles/" + Text.printable(name) + SUFFIX + ".",
                    (names().isEmpty() ? "" : "choose one of " + String.join(", ", names()) + ", or ")
                            + "write one with --save-as.");
        }
        return read(name);
    }

    /** The options of the profile that has a feed's own name, which hold for all of its files. */
    public ReadOptions usualFor(String feed) {
        String name = feed.toLowerCase(Locale.ROOT);
        return names().contains(name) ? read(name).options() : ReadOptions.DETECT;
    }

    public Path file(String name) {
        return folder.resolve(name + SUFFIX);
    }

    private List<String> names() {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> String.valueOf(file.getFileName()))
                    .filter(name -> name.endsWith(SUFFIX) && !name.startsWith("."))
                    .map(name -> name.substring(0, name.length() - SUFFIX.length()))
                    .sorted()
                    .toList();
        } catch (IOException failure) {
            throw RefusedFileException.unreadable(folder, failure);
        }
    }

    private Profile read(String name) {
        Path file = file(name);
        try {
            return parse(name, new TomlMapper().readTree(Files.readString(file).replaceFirst("^\ufeff", "")));
        } catch (JacksonException failure) {
            int line = failure.getLocation() == null ? 1 : failure.getLocation().getLineNr();
            throw faulty(file + ":" + line, failure.getOriginalMessage());
        } catch (IllegalArgumentException | DateTimeException failure) {
            throw faulty(file.toString(), failure.getMessage());
        } catch (CharacterCodingException failure) {
            throw faulty(file.toString(), "it is not UTF-8 text");
        } catch (IOException failure) {
            throw RefusedFileException.unreadable(file, failure);
        }
    }

    private static RefusedFileException faulty(String place, @Nullable String cause) {
        return new RefusedFileException(
                place,
                "bad-profile",
                "This is not a valid profile: " + Text.printable(String.valueOf(cause)) + ".",
                "correct it. Its keys are " + String.join(", ", KEYS) + ".");
    }

    /** The options that {@link #text(ReadOptions)} wrote. */
    public static ReadOptions options(String text) {
        return parse("", new TomlMapper().readTree(text)).options();
    }

    /** The conventions among these options, as a profile has them. */
    public static String text(ReadOptions options) {
        return new TomlMapper()
                .writeValueAsString(options.withZone(options.zoneOrUtc()).settings());
    }

    private static Profile parse(String name, JsonNode toml) {
        for (String key : toml.propertyNames()) {
            require(KEYS.contains(key), "it has the key " + key);
        }
        List<Repeats> repeats = Stream.of(Repeats.values())
                .filter(choice -> toml.path(ReadOptions.word(choice)).asBoolean())
                .toList();
        require(repeats.size() < 2, "it has both lines and last-wins");
        require(!toml.has("recognise") || toml.path("recognise").isArray(), "recognise is not a list");
        ReadOptions options = new ReadOptions(
                new ColumnRules(
                        table(toml.path("map"), JsonNode::asString),
                        table(toml.path("set"), JsonNode::asString),
                        table(toml.path("values"), words -> table(words, JsonNode::asString)),
                        table(
                                toml.path("where"),
                                words -> (words.isArray() ? words.valueStream() : Stream.of(words))
                                        .map(JsonNode::asString)
                                        .toList())),
                repeats.isEmpty() ? null : repeats.get(0),
                ReadOptions.names(setting(toml, "columns", text -> text)),
                setting(toml, "sheet", text -> text),
                setting(toml, "date-order", text -> DateOrder.valueOf(text.toUpperCase(Locale.ROOT))),
                setting(toml, "decimal", text -> DecimalMark.valueOf(text.toUpperCase(Locale.ROOT))),
                setting(toml, "encoding", Charset::forName),
                setting(toml, "timezone", ZoneId::of));
        List<String> landmarks =
                toml.path("recognise").valueStream().map(JsonNode::asString).toList();
        return new Profile(name, setting(toml, "feed", text -> text), landmarks, options);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }

    private static <T> @Nullable T setting(JsonNode toml, String key, Function<String, T> reading) {
        try {
            return toml.has(key) ? reading.apply(toml.path(key).asString()) : null;
        } catch (IllegalArgumentException | DateTimeException unknown) {
            throw new IllegalArgumentException(key + " cannot be " + toml.path(key), unknown);
        }
    }

    private static <T> Map<String, T> table(JsonNode table, Function<JsonNode, T> reading) {
        require(table.isObject() || table.isMissingNode(), table + " stands where a table should");
        Map<String, T> entries = new LinkedHashMap<>();
        table.properties().forEach(entry -> entries.put(entry.getKey(), reading.apply(entry.getValue())));
        return entries;
    }

    /** Refuses a name that could not be a file's. */
    public static void checkName(String name) {
        if (!name.matches("[A-Za-z0-9][A-Za-z0-9_-]{0,63}")) {
            throw new RefusedFileException(
                    "--save-as " + name,
                    "bad-profile",
                    "That cannot be a profile's name.",
                    "use letters, digits, hyphens and underscores.");
        }
    }

    /** Writes the profile, in place of any of its name, and returns its file. */
    public Path save(Profile profile) throws IOException {
        checkName(profile.name());
        Files.createDirectories(folder);
        return Files.writeString(file(profile.name()), text(profile));
    }

    public static String text(Profile profile) {
        ReadOptions options = profile.options();
        Map<String, Object> toml = new LinkedHashMap<>();
        toml.put("feed", Objects.toString(profile.feed(), ""));
        toml.put("recognise", profile.landmarks());
        if (options.repeats() != null) {
            toml.put(ReadOptions.word(options.repeats()), true);
        }
        toml.putAll(options.settings());
        toml.put("map", options.rules().mapping());
        toml.put("set", options.rules().constants());
        toml.put("values", options.rules().words());
        toml.put("where", options.rules().filters());
        toml.values().removeIf(List.of("", List.of(), Map.of())::contains);
        String use = profile.name().equals(profile.feed())
                ? "every file of this feed"
                : "`firn load --as " + profile.name() + "`";
        return "# Options for " + use + ".\n" + new TomlMapper().writeValueAsString(toml);
    }
}
