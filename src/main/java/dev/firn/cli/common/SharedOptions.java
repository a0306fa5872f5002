package dev.firn.cli.common;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The options that every command takes, before or after its name. */
public class SharedOptions {
    @Option(
            names = "--env",
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            order = 100,
            description = "The environment, a file in env/. Default: local.")
    String environment = "local";

    @Option(
            names = "--clone",
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            order = 101,
            description = "Work in this clone of the environment's database.")
    @Nullable
    String clone;

    @Option(
            names = "--project",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            order = 101,
            description = "The folder with migrations/ and env/. Default: the current one.")
    @Nullable
    Path project;

    @Option(names = "--verbose", scope = ScopeType.INHERIT, order = 102, description = "Show detail and stack traces.")
    protected boolean verbose;
}
