package dev.firn.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Write out the migrations, environments and samples as a project of your own.",
        footer = {"  firn init orders", "  firn demo --project orders"})
final class InitCommand extends Subcommand {
    @Parameters(paramLabel = "DIR", description = "A folder that does not hold a project yet.")
    private Path folder = Path.of("");

    @Override
    Exit run() throws IOException {
        Bundle bundle = Bundle.read();
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new Failure(Exit.USAGE, folder + " is a file. Name a folder.");
        }
        for (String part : bundle.topFolders()) {
            if (Files.exists(folder.resolve(part), LinkOption.NOFOLLOW_LINKS)) {
                throw new Failure(
                        Exit.USAGE,
                        folder.resolve(part) + " already exists, so nothing was written. Name another folder.");
            }
        }
        bundle.writeTo(folder);
        Path ignored = folder.resolve(".gitignore");
        if (Files.exists(ignored)) {
            warn(ignored + " was left as it is. Add .firn/ and *.p8 to it.");
        } else {
            Files.writeString(ignored, ".firn/\n*.p8\n");
        }
        out().println("Wrote " + String.join("/, ", bundle.topFolders()) + "/ to " + folder + ".");
        out().println("Next: run `firn demo` in that folder.");
        return Exit.OK;
    }
}
