package dev.firn.project;

import dev.firn.sql.Name;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.flywaydb.core.Flyway;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.toml.TomlMapper;

/**
 * One place to deploy to: {@code env/common.toml} with {@code env/<name>.toml} laid over it.
 *
 * <p>The files are Flyway's own. They are read here without Flyway, which would want the environment's variables
 * even for a lint, and which takes longer to start than most commands take to run.
 */
public final class Environment {
    private static final String LOCAL_URL = "jdbc:snowflake:local:";
    private static final String BOOTSTRAP = "bootstrap";
    private static final String ROLE_VARIABLE = "FIRN_ROLE";
    private static final String FILESYSTEM = "filesystem:";
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{env\\.([^.}]+)}");
    private static final TomlMapper TOML = new TomlMapper();

    private final Project project;
    private final String name;
    private final JsonNode common;
    private final JsonNode own;
    private final Map<String, String> overrides;
    private final SortedMap<String, String> placeholders = new TreeMap<>();

    Environment(Project project, String name, Map<String, String> overrides) {
        this.overrides = Map.copyOf(overrides);
        this.project = project;
        this.name = name;
        this.common = read(project.file(Project.COMMON));
        this.own = read(project.file(name));
        if (!connection().has("url")) {
            throw new ProjectException(
                    "invalid-environment",
                    "%s has no url under [environments.%s].".formatted(fileName(), name),
                    "The section must have the file's name.");
        }
        if (connection().has("flyway")) {
            // Flyway would let such a section replace the shared placeholders instead of adding to them.
            throw new ProjectException(
                    "invalid-environment",
                    "%s has an [environments.%s.flyway] section.".formatted(fileName(), name),
                    "Move its settings to [flyway].");
        }
        placeholders.putAll(strings(common.path("flyway").path("placeholders")));
        placeholders.putAll(strings(own.path("flyway").path("placeholders")));
        placeholders.putAll(overrides);
        Placeholders.check(placeholders, fileName() + " or env/common.toml");
    }

    /** The same environment with one placeholder set, whatever its files say. */
    public Environment withPlaceholder(String key, String value) {
        Map<String, String> more = new TreeMap<>(overrides);
        more.put(key, value);
        return new Environment(project, name, more);
    }

    /** The placeholders that {@link #withPlaceholder} has set. */
    public Map<String, String> overrides() {
        return overrides;
    }

    /** The database's name as the file has it. */
    public String database() {
        return connectionProperty("db");
    }

    public Project project() {
        return project;
    }

    public String name() {
        return name;
    }

    /** The environment's own file, as messages show it. */
    public String fileName() {
        return project.display(project.file(name));
    }

    /** Flyway's configuration files, in the order it reads them. */
    public List<Path> files() {
        return List.of(project.file(Project.COMMON), project.file(name));
    }

    public SortedMap<String, String> placeholders() {
        return Collections.unmodifiableSortedMap(placeholders);
    }

    public Optional<String> placeholder(String key) {
        return Optional.ofNullable(placeholders.get(key));
    }

    public DeploySettings deploySettings() {
        return DeploySettings.from(placeholders);
    }

    /** How long tables keep their changes: the placeholder {@code retention_days}, or Snowflake's default. */
    public Duration retention() {
        return Duration.ofDays(Long.parseLong(placeholder("retention_days").orElse("1")));
    }

    /** Whether root tasks are left suspended on purpose, to save credits. */
    public boolean keepsRootsSuspended() {
        return deploySettings().keepsRootsSuspended();
    }

    /** The schema of Flyway's history and the deploy lock. */
    public Name historySchema() {
        return Name.of(flyway("defaultSchema").asString("PUBLIC"));
    }

    /** Flyway's history table. */
    public Name historyTable() {
        return historySchema().child(flyway("table").asString("flyway_schema_history"));
    }

    /** The folders that hold this environment's migrations. */
    public List<Path> locations() {
        return flyway("locations")
                .valueStream()
                .map(JsonNode::asString)
                .map(location -> location.startsWith(FILESYSTEM) ? location.substring(FILESYSTEM.length()) : location)
                .map(location -> project.root().resolve(location).normalize())
                .toList();
    }

    /** Every migration, in the order that Flyway applies them to an empty database. */
    public List<Migration> migrations() {
        for (Path location : locations()) {
            if (!Files.isDirectory(location)) {
                throw new ProjectException(
                        "invalid-environment",
                        "%s is not a folder.".formatted(project.display(location)),
                        "Create it, or correct `locations` for %s.".formatted(name));
            }
        }
        Map<String, String> values = new TreeMap<>(placeholders);
        values.put("flyway:environment", name);
        values.put("flyway:database", database());
        return Migrations.read(Flyway.configure()
                .locations(locations().stream().map(path -> FILESYSTEM + path).toArray(String[]::new))
                .defaultSchema(historySchema().last())
                .validateMigrationNaming(true)
                .placeholders(values));
    }

    /** Whether this environment is the embedded engine. */
    public boolean isLocal() {
        return configuredUrl().startsWith(LOCAL_URL);
    }

    /** Where the embedded engine keeps this environment; empty for an account. */
    public Optional<Path> stateFolder() {
        return isLocal()
                ? Optional.of(project.workingFolder().resolve(configuredUrl().substring(LOCAL_URL.length())))
                : Optional.empty();
    }

    /** The JDBC URL, with variables filled in. As in Flyway, {@code FLYWAY_URL} replaces an account's. */
    public String url() {
        return stateFolder()
                .map(folder -> LOCAL_URL + folder)
                .orElseGet(() -> resolve(project.variables().getOrDefault("FLYWAY_URL", configuredUrl())));
    }

    public Optional<String> driverClass() {
        return connection().path("driver").asStringOpt().filter(driver -> !driver.isEmpty());
    }

    /** The user and the {@code jdbcProperties}, with variables filled in. {@code FIRN_ROLE} replaces the role. */
    public Map<String, String> connectionProperties() {
        Map<String, String> properties = strings(connection().path("jdbcProperties"));
        for (String key : List.of("user", "password")) {
            if (connection().has(key)) {
                properties.put(key, connection().path(key).asString());
            }
        }
        properties.replaceAll((key, value) -> resolve(value));
        if (isLocal() && !enforcesPrivileges()) {
            return properties;
        }
        if (isLocal()) {
            properties.put(
                    BOOTSTRAP,
                    project.root().resolve(connectionProperty(BOOTSTRAP)).toString());
            // The role is settled here, from the project's variables and not the process's.
            properties.put("bootstrapRoleVariable", "");
        }
        String role = project.variables().getOrDefault(ROLE_VARIABLE, "");
        if (!role.isBlank()) {
            properties.put("role", role);
        }
        if (placeholder("reader_role").filter(role::equalsIgnoreCase).isPresent()) {
            // The reader may not use the warehouse of deploys.
            placeholder("warehouse").ifPresent(warehouse -> properties.put("warehouse", warehouse));
        }
        return properties;
    }

    /** Whether this is an account, or an embedded engine that is to be set up as one by the bootstrap script. */
    public boolean enforcesPrivileges() {
        return !isLocal() || !connectionProperty(BOOTSTRAP).isEmpty();
    }

    /** The same environment, signed in to as another role. */
    public Environment asRole(String role) {
        Map<String, String> variables = new TreeMap<>(project.variables());
        variables.put(ROLE_VARIABLE, role);
        return new Environment(project.withVariables(variables), name, overrides);
    }

    private String connectionProperty(String key) {
        return connection().path("jdbcProperties").path(key).asString("");
    }

    private String configuredUrl() {
        return connection().path("url").asString();
    }

    private String resolve(String value) {
        return VARIABLE.matcher(value).replaceAll(reference -> {
            String found = project.variables().getOrDefault(reference.group(1), "");
            if (found.isBlank()) {
                throw new ProjectException(
                        "invalid-environment",
                        "%s needs the environment variable %s, which is not set."
                                .formatted(fileName(), reference.group(1)),
                        "Set it and try again.");
            }
            return Matcher.quoteReplacement(found);
        });
    }

    private JsonNode connection() {
        return own.path("environments").path(name);
    }

    private JsonNode flyway(String key) {
        return (own.path("flyway").has(key) ? own : common).path("flyway").path(key);
    }

    private Map<String, String> strings(JsonNode table) {
        Map<String, String> values = new TreeMap<>();
        table.forEachEntry((key, value) -> {
            if (!value.isValueNode()) {
                throw new ProjectException(
                        "invalid-environment",
                        "%s in %s must be one value in quotes, not a list or a table.".formatted(key, fileName()),
                        "");
            }
            values.put(key, value.asString());
        });
        return values;
    }

    private JsonNode read(Path file) {
        try {
            return TOML.readTree(Files.readString(file).replaceFirst("^\uFEFF", ""));
        } catch (JacksonException e) {
            int line = e.getLocation() == null ? 1 : e.getLocation().getLineNr();
            throw new ProjectException(
                    "invalid-environment",
                    "%s:%d: not valid TOML: %s".formatted(project.display(file), line, e.getOriginalMessage()),
                    "");
        } catch (CharacterCodingException e) {
            throw new ProjectException(
                            "invalid-environment", project.display(file) + " is not UTF-8 text.", "Save it as UTF-8.")
                    .causedBy(e);
        } catch (IOException e) {
            throw new ProjectException("invalid-environment", "cannot read " + project.display(file) + ": " + e, "")
                    .causedBy(e);
        }
    }
}
