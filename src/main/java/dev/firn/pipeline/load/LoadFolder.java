package dev.firn.pipeline.load;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private temporary folder for converted files and links, which Ctrl-C does not leave behind. */
final class LoadFolder implements AutoCloseable {
    private final Path folder;
    private final Thread onExit = new Thread(this::delete, "firn-scratch");

    LoadFolder() throws IOException {
        folder = Files.createTempDirectory("firn-load");
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    Path folder() {
        return folder;
    }

    /** A file that cannot be deleted is no reason to call a finished load a failure. */
    private void delete() {
        delete(folder.toFile());
    }

    private static void delete(File file) {
        File[] inside = file.listFiles();
        for (File each : inside == null ? new File[0] : inside) {
            delete(each);
        }
        file.delete();
    }

    @Override
    public void close() {
        delete();
        Runtime.getRuntime().removeShutdownHook(onExit);
    }
}
