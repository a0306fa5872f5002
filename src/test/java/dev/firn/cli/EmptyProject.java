package dev.firn.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A project with a local environment and no migrations. */
final class EmptyProject {
    private EmptyProject() {}

    static void writeTo(Path folder) throws IOException {
        Path environments = Files.createDirectories(folder.resolve("env"));
        Files.writeString(environments.resolve("common.toml"), "");
        Files.writeString(environments.resolve("local.toml"), """
                [environments.local]
                url = "jdbc:snowflake:local:.firn"
                driver = "dev.firn.local.driver.LocalDriver"
                jdbcProperties = { db = "SHOP", schema = "PUBLIC", warehouse = "WH" }
                """);
    }
}
