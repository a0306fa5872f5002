package dev.firn.project;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.flywaydb.core.api.configuration.ClassicConfiguration;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.configuration.models.ConfigurationModel;
import org.flywaydb.core.internal.configuration.models.EnvironmentModel;
import org.flywaydb.core.internal.configuration.models.FlywayEnvironmentModel;
import org.flywaydb.core.internal.configuration.models.FlywayModel;

/**
 * Turns an environment into the configuration that Flyway is given.
 *
 * @param shared the {@code [flyway]} section
 * @param settings that section with the environment's own on top
 */
record FlywayConfiguration(
        Environment environment,
        FlywayModel shared,
        FlywayEnvironmentModel settings,
        EnvironmentModel connection,
        Connections connections) {
    /** For reading the migrations, with no connection. */
    Configuration offline() {
        List<Path> missing = environment.locations().stream()
                .filter(folder -> !Files.isDirectory(folder))
                .toList();
        boolean needsAll = environment.project().hasEnvFolder() || settings.getFailOnMissingLocations();
        if (!missing.isEmpty() && (needsAll || missing.equals(environment.locations()))) {
            throw new ProjectException(
                    "invalid-environment",
                    "%s is not a folder.".formatted(environment.project().display(missing.get(0))),
                    "Create it, or correct `locations` for %s.".formatted(environment.name()));
        }
        ConfigurationModel offline = modelWith(new EnvironmentModel());
        offline.getFlyway().setDefaultSchema(environment.historySchema().last());
        offline.getFlyway().getPlaceholders().put("flyway:environment", environment.name());
        offline.getFlyway()
                .getPlaceholders()
                .put(
                        "flyway:database",
                        Stream.of(connections.sessionName(connection, "db"), "FIRN")
                                .filter(db -> !db.isEmpty())
                                .findFirst()
                                .orElseThrow());
        offline.getFlyway()
                .setValidateMigrationNaming(
                        environment.project().hasEnvFolder() || settings.getValidateMigrationNaming());
        return new ClassicConfiguration(offline);
    }

    /** For a deploy. */
    ClassicConfiguration online() {
        Map<String, String> properties = environment.connectionProperties();
        EnvironmentModel resolved = new EnvironmentModel().merge(connection);
        // Verbatim, or Flyway would look for variables in a value that has been filled in.
        resolved.setUrl("!{" + environment.url() + "}");
        resolved.setUser(Optional.ofNullable(properties.remove("user"))
                .map(user -> "!{" + user + "}")
                .orElse(null));
        resolved.setPassword(Optional.ofNullable(properties.remove("password"))
                .map(word -> "!{" + word + "}")
                .orElse(null));
        resolved.setDriver(environment.driverClass().orElse(null));
        resolved.setJdbcProperties(properties);
        resolved.setSchemas(Objects.requireNonNullElse(connection.getSchemas(), List.<String>of()).stream()
                .map(connections::resolve)
                .toList());
        ConfigurationModel online = modelWith(resolved);
        if (!environment.usesCallback()) {
            // The shapes of placeholders are a rule of ours, which such a project has not adopted.
            online.getFlyway()
                    .getPlaceholders()
                    .put(
                            Placeholders.TRUSTED,
                            String.join(",", environment.placeholders().keySet()));
        }
        ClassicConfiguration configuration = new ClassicConfiguration(online);
        configuration.setWorkingDirectory(environment.project().root().toString());
        return configuration;
    }

    private ConfigurationModel modelWith(EnvironmentModel section) {
        ConfigurationModel one = ConfigurationModel.defaults();
        FlywayModel flyway = one.getFlyway().merge(shared);
        flyway.setEnvironment(environment.name());
        flyway.setLocations(Locations.forFlyway(environment.configuredLocations().stream()
                .filter(path -> Files.isDirectory(Locations.folder(path)))
                .toList()));
        flyway.setCallbackLocations(Locations.forFlyway(
                settings.getCallbackLocations() == null
                                || settings.getCallbackLocations().isEmpty()
                        ? List.of()
                        : Locations.of(environment.project(), settings.getCallbackLocations())));
        flyway.setCallbacks(new ArrayList<>());
        flyway.setPlaceholders(new HashMap<>(environment.placeholders()));
        FlywayEnvironmentModel own = new FlywayEnvironmentModel().merge(connection.getFlyway());
        own.setLocations(null);
        own.setCallbackLocations(null);
        own.setCallbacks(null);
        own.setPlaceholders(null);
        section.setFlyway(own);
        one.setFlyway(flyway);
        one.setEnvironments(new HashMap<>(Map.of(environment.name(), section)));
        return one;
    }
}
