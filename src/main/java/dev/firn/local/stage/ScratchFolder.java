package dev.firn.local.stage;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Context;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** One engine's working files, in the folder {@code scratch}. The first use clears what a killed process left. */
public final class ScratchFolder {
    private boolean cleared;

    /** With no transaction open, whatever is there was left by a killed process. So is a transaction's settled query. */
    public static void clear(Context context) {
        File[] files =
                context.store().folder().toFile().listFiles((folder, name) -> name.matches("scratch|settled-.*"));
        for (File file : files == null ? new File[0] : files) {
            delete(file.toPath());
        }
    }

    /** A path that is not taken yet. */
    synchronized Path next(Context context) {
        Path folder = context.store().folder().resolve("scratch");
        if (!cleared) {
            delete(folder);
            cleared = true;
        }
        try {
            return Files.createDirectories(folder).resolve(UUID.randomUUID().toString());
        } catch (IOException problem) {
            throw EngineException.storage("Cannot create " + folder + ": " + problem.getMessage(), problem);
        }
    }

    /** A path whose file stays until the transaction ends, since that may run a statement again to undo a later one. */
    Path untilTheEnd(Context context) {
        Path path = next(context);
        context.transaction().atEnd(() -> delete(path));
        return path;
    }

    /** Deletes a file or a folder as far as it can: a leftover costs room, and is no reason to fail a statement. */
    static boolean delete(Path path) {
        File[] children = Files.isSymbolicLink(path) ? null : path.toFile().listFiles();
        for (File child : children == null ? new File[0] : children) {
            delete(child.toPath());
        }
        return path.toFile().delete();
    }
}
