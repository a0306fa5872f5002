package dev.firn.pipeline.load;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private temporary folder for converted files and links, which Ctrl-C does not leave behind. */
final class Scratch implements AutoCloseable {
    private final Path folder;
    private final Thread onExit = new Thread(this::delete, "firn-scratch");

    Scratch() throws IOException {
        folder = Files.createTempDirectory("firn-load");
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    Path folder() {
        return folder;
    }

    /** A file that cannot be deleted is no reason to call a finished load a failure. */
    private void delete() {
        File[] files = folder.toFile().listFiles();
        for (File file : files == null ? new File[0] : files) {
            file.delete();
        }
        folder.toFile().delete();
    }

    @Override
    public void close() {
        delete();
        Runtime.getRuntime().removeShutdownHook(onExit);
    }
}
