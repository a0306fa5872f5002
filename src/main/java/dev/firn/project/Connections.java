package dev.firn.project;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.flywaydb.core.internal.configuration.models.EnvironmentModel;

/**
 * Reads and redirects the sections of Flyway's configuration that say where to connect.
 *
 * @param fileName the file to name when one of its variables is not set
 */
record Connections(Project project, String fileName) {
    static final String LOCAL_URL = "jdbc:snowflake:local:";
    static final String LOCAL_DRIVER = "dev.firn.local.driver.LocalDriver";
    private static final Pattern CREATED_DATABASE = Pattern.compile("(?im)^create database if not exists (\\w+)");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{env\\.([^.}]+)}");

    /** Only the names carry over, so nothing in it can lead to another host. */
    EnvironmentModel toEngine(EnvironmentModel own, Map<String, String> placeholders, boolean setsUp) {
        Map<String, String> names = new TreeMap<>(Map.of("db", "FIRN", "warehouse", "FIRN"));
        placeholders.forEach((key, value) -> {
            if (key.matches("(?i)(db|database)(_?name)?") && value.matches("\\w+")) {
                names.put("db", value);
            }
        });
        for (String key : List.of("db", "schema", "role", "warehouse")) {
            Optional.of(sessionName(own, key))
                    .filter(value -> !value.isEmpty())
                    .ifPresent(value -> names.put(key, value));
        }
        if (!project.hasEnvFolder()) {
            names.put("FIRN_ASSUME_WAREHOUSES", "true");
        } else if (setsUp) {
            names.putAll(bootstrapFor(names.getOrDefault("db", ""), names.getOrDefault("role", "")));
        }
        EnvironmentModel engine = new EnvironmentModel();
        engine.setUrl(LOCAL_URL + ".firn");
        engine.setDriver(LOCAL_DRIVER);
        engine.setJdbcProperties(names);
        engine.setSchemas(own.getSchemas());
        engine.setFlyway(own.getFlyway());
        return engine;
    }

    /** The script's names all begin with its database's, and each environment's are those with its own database's. */
    private Map<String, String> bootstrapFor(String database, String role) {
        Path file = project.root().resolve(Project.BOOTSTRAP);
        String script = Files.isRegularFile(file) ? Project.text(file) : "";
        Matcher written = CREATED_DATABASE.matcher(script);
        if (!written.find() || !(database + role).matches("\\w+") || role.isEmpty()) {
            return Map.of();
        }
        String own = database.toLowerCase(Locale.ROOT);
        return Pattern.compile("(?i)\\b" + role + "\\b")
                        .matcher(script.replace(written.group(1), own))
                        .find()
                ? Map.of("bootstrap", Project.BOOTSTRAP, "bootstrapEdits", written.group(1) + " -> " + own)
                : Map.of();
    }

    /** A section's properties, with the database, role and warehouse that a clone's overrides name. */
    static Map<String, String> inClone(EnvironmentModel section, Map<String, String> overrides) {
        Map<String, String> changed = new TreeMap<>(jdbcProperties(section));
        Map.of("db", "clone_database", "role", "clone_role", "warehouse", "clone_warehouse")
                .forEach((property, key) -> {
                    if (overrides.containsKey(key)) {
                        changed.keySet()
                                .removeIf(old ->
                                        old.replaceFirst("(?i)^database$", "db").equalsIgnoreCase(property));
                        changed.put(property, overrides.get(key));
                    }
                });
        return changed;
    }

    static boolean isLocal(EnvironmentModel section) {
        return section.getUrl() != null && section.getUrl().startsWith(LOCAL_URL);
    }

    static Map<String, String> jdbcProperties(EnvironmentModel section) {
        return Objects.requireNonNullElse(section.getJdbcProperties(), Map.of());
    }

    /** The driver takes these from its properties or from the URL. One behind an unset variable counts as unsaid. */
    String sessionName(EnvironmentModel section, String key) {
        Pattern keys = Pattern.compile(key.equals("db") ? "db|database" : key, Pattern.CASE_INSENSITIVE);
        Stream<Map.Entry<String, String>> inUrl = Stream.of(
                        Objects.requireNonNullElse(section.getUrl(), "").split("[?&]", -1))
                .skip(1)
                .filter(pair -> pair.contains("="))
                .map(pair -> Map.entry(pair.split("=", 2)[0], pair.split("=", 2)[1]));
        return Stream.concat(jdbcProperties(section).entrySet().stream(), inUrl)
                .filter(entry -> keys.matcher(entry.getKey()).matches())
                .map(Map.Entry::getValue)
                .filter(value -> VARIABLE.matcher(value)
                        .results()
                        .allMatch(found -> !project.variables()
                                .getOrDefault(found.group(1), "")
                                .isBlank()))
                .map(this::resolve)
                .findFirst()
                .orElse("");
    }

    String resolve(String value) {
        return VARIABLE.matcher(value).replaceAll(reference -> {
            String found = project.variables().getOrDefault(reference.group(1), "");
            if (found.isBlank()) {
                throw new ProjectException(
                        "unset-variable",
                        "%s needs the environment variable %s, which is not set."
                                .formatted(fileName, reference.group(1)),
                        "Set it and try again.");
            }
            return Matcher.quoteReplacement(found);
        });
    }
}
