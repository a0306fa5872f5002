package dev.firn.pipeline.load;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A private temporary folder for converted files and links. */
record Scratch(Path folder) implements Closeable {
    static Scratch create() throws IOException {
        return new Scratch(Files.createTempDirectory("firn-load"));
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }
}
