package dev.firn.cli.project;

import dev.firn.cli.common.Bundle;
import dev.firn.cli.common.Exit;
import dev.firn.cli.common.Subcommand;
import dev.firn.cli.schema.FolderUpdate;
import dev.firn.failure.Failure;
import dev.firn.project.Project;
import dev.firn.review.schemafolder.SchemaFolder;
import dev.firn.upgrade.MergeBase;
import dev.firn.upgrade.Upgrade;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Write a project of your own: migrations, environments, tests, its build and its CI pipeline.",
        footer = {"  firn init orders", "  firn init --empty payments"})
public final class InitCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", description = "A folder that does not hold a project yet.")
    private Path folder = Path.of("");

    @Option(names = "--empty", description = "Leave out the orders pipeline. `firn new feed` then adds your own data.")
    private boolean isEmpty;

    @Option(
            names = "--ci",
            paramLabel = "SERVICE",
            description = "Whose pipeline to write: gitlab (default) or github.")
    private CiService ci = CiService.GITLAB;

    @Override
    protected Exit run() throws IOException {
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw Failure.badInput("usage", folder + " is a file.", "Name a folder.");
        }
        for (String part : List.of("env", "migrations", "samples", SchemaFolder.NAME)) {
            if (Files.exists(folder.resolve(part), LinkOption.NOFOLLOW_LINKS)) {
                throw Failure.badInput(
                        "usage",
                        folder.resolve(part) + " already exists, so nothing was written.",
                        "Name another folder.");
            }
        }
        Skeleton skeleton = new Skeleton(isEmpty, ci);
        MergeBase release = skeleton.release();
        SortedMap<String, byte[]> files = new TreeMap<>(release.files());
        files.put(Upgrade.JAR, skeleton.jar());
        files.put(MergeBase.PATH, release.packed());
        for (String name : List.copyOf(files.keySet())) {
            if (Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
                files.remove(name);
                warn(folder.resolve(name) + " was left as it is."
                        + (name.equals(".gitignore")
                                ? " Add .firn/, target/ and *.p8 to it."
                                : " `firn init` into an empty folder shows ours."));
            }
        }
        Bundle.write(files, folder);
        if (files.containsKey(Skeleton.LAUNCHER)
                && !folder.resolve(Skeleton.LAUNCHER).toFile().setExecutable(true, false)) {
            warn(folder.resolve(Skeleton.LAUNCHER) + " could not be made executable. Start it with bash.");
        }
        SchemaFolder schema = new SchemaFolder(Project.at(folder).environment("local"));
        FolderUpdate.write(Project.at(folder), schema, schema.outOfDate());
        out().println("Wrote a project to " + folder + ". Its README.md says what is in it.");
        out().println("Next: run `" + (isEmpty ? "firn new feed NAME --from FILE" : "firn demo") + "` in that folder.");
        return Exit.OK;
    }
}
