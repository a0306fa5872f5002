package dev.firn.project;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.ClassicConfiguration;
import org.flywaydb.core.internal.configuration.ConfigUtils;
import org.flywaydb.core.internal.configuration.models.ConfigurationModel;
import org.flywaydb.core.internal.configuration.models.EnvironmentModel;
import org.flywaydb.core.internal.configuration.models.FlywayModel;
import org.flywaydb.core.utilities.configuration.TomlUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Has Flyway read configuration files and its {@code FLYWAY_*} variables. No URL is opened or even resolved. */
final class FlywayFiles {
    /** Flyway's name for the environment that has no section of its own. */
    static final String DEFAULT = ConfigurationModel.DEFAULT_ENVIRONMENT;

    private static final String PROPERTIES = "flyway.jdbcProperties.";

    private FlywayFiles() {}

    /** Later files win. */
    static ConfigurationModel read(Project project, List<Path> files) {
        ConfigurationModel model = ConfigurationModel.defaults();
        // Unset, so that the folders which Flyway's command line looks in can be tried.
        model.getFlyway().setLocations(null);
        for (Path file : files) {
            try {
                // Flyway would read other bytes as something that they are not.
                String text = Files.readString(file).replaceFirst("^\uFEFF", "");
                if (file.toString().endsWith(".toml")) {
                    model = model.merge(TomlUtils.loadConfigurationFiles(List.of(file.toFile())));
                } else {
                    // Flyway takes an unset ${NAME} for nothing. Written as in TOML, it is named when it is needed.
                    apply(
                            model,
                            DEFAULT,
                            ConfigUtils.loadConfigurationFromString(text.replaceAll("\\$\\{(\\w+)}", "\\${env.$1}")),
                            true);
                }
            } catch (CharacterCodingException e) {
                throw new ProjectException(
                                "invalid-environment",
                                project.display(file) + " is not UTF-8 text.",
                                "Save it as UTF-8.")
                        .causedBy(e);
            } catch (FlywayException | IOException e) {
                throw new ProjectException(
                                "invalid-environment",
                                project.display(file),
                                "Flyway cannot read it: "
                                        + String.valueOf(e.getMessage())
                                                .replace("\tin " + file, "")
                                                .strip(),
                                "Correct the file.")
                        .causedBy(e);
            }
        }
        return model;
    }

    /** Lays the variables over a model. Those for signing in count only if the environment is an account. */
    static void applyVariables(
            ConfigurationModel model, String environment, Map<String, String> variables, boolean isAccount) {
        if (variables.keySet().stream().anyMatch(name -> name.startsWith("FLYWAY_"))) {
            apply(model, environment, ConfigUtils.environmentVariablesToPropertyMap(variables), isAccount);
        }
    }

    /** These win even over an environment's own section. */
    static Map<String, String> placeholdersIn(Map<String, String> variables) {
        String prefix = "FLYWAY_PLACEHOLDERS_";
        return variables.entrySet().stream()
                .filter(variable -> variable.getKey().startsWith(prefix))
                .collect(Collectors.toMap(
                        variable -> variable.getKey().substring(prefix.length()).toLowerCase(Locale.ROOT),
                        Map.Entry::getValue,
                        (first, second) -> first));
    }

    static SortedMap<String, String> settings(FlywayModel shared, EnvironmentModel section) {
        SortedMap<String, String> settings = new TreeMap<>();
        for (Object part : List.of(shared, section, section.getFlyway())) {
            JsonMapper.shared().valueToTree(part).properties().stream()
                    .filter(setting -> !setting.getKey().matches("placeholders|password|flyway"))
                    .forEach(setting -> flatten(setting.getKey(), setting.getValue(), settings));
        }
        return settings;
    }

    private static void flatten(String name, JsonNode value, Map<String, String> settings) {
        if (value.isObject()) {
            value.properties().forEach(inner -> flatten(name + "." + inner.getKey(), inner.getValue(), settings));
        } else if (!value.isNull() && !(value.isArray() && value.isEmpty())) {
            settings.put(name, value.isArray() ? value.toString() : value.asString());
        }
    }

    static EnvironmentModel section(ConfigurationModel model, String environment) {
        return model.getEnvironments().computeIfAbsent(environment, name -> new EnvironmentModel());
    }

    private static void apply(
            ConfigurationModel model, String environment, Map<String, String> given, boolean connects) {
        EnvironmentModel connection = connects ? section(model, environment) : new EnvironmentModel();
        Map<String, String> properties =
                new TreeMap<>(Objects.requireNonNullElse(connection.getJdbcProperties(), Map.of()));
        Map<String, String> rest = new HashMap<>();
        // Given a URL, Flyway would resolve it at once, and that needs the variables which an offline command lacks.
        given.forEach((key, value) -> {
            switch (key.startsWith(PROPERTIES) ? PROPERTIES : key) {
                case "flyway.url" -> connection.setUrl(value);
                case "flyway.user" -> connection.setUser(value);
                case "flyway.password" -> connection.setPassword(value);
                case "flyway.driver" -> connection.setDriver(value);
                case PROPERTIES -> properties.put(key.substring(PROPERTIES.length()), value);
                case "flyway.locations" ->
                    model.getFlyway().setLocations(List.of(value.strip().split("\\s*,\\s*", -1)));
                case "flyway.configFiles",
                        "flyway.configFileEncoding",
                        "flyway.environment",
                        "flyway.jarDirs",
                        "flyway.workingDirectory" -> {
                    // These tell Flyway's command line where to look, and are no settings of a deploy.
                }
                case "flyway.callbacks" ->
                    model.getFlyway().setCallbacks(List.of(value.strip().split("\\s*,\\s*", -1)));
                default -> rest.put(key, value);
            }
        });
        connection.setJdbcProperties(properties);
        ConfigurationModel view = new ConfigurationModel();
        EnvironmentModel unconnected = new EnvironmentModel();
        unconnected.setSchemas(section(model, environment).getSchemas());
        view.setFlyway(model.getFlyway());
        String chosen = view.getFlyway().getEnvironment();
        view.getEnvironments().put(chosen, unconnected);
        ClassicConfiguration configuration = new ClassicConfiguration(view);
        configuration.configure(rest);
        model.setFlyway(configuration.getModernConfig().getFlyway());
        section(model, environment)
                .setSchemas(section(configuration.getModernConfig(), chosen).getSchemas());
    }
}
