package dev.firn.review.base;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.stream.Stream;

/** A private temporary folder, deleted when it is closed or the process is interrupted. */
public final class Throwaway implements AutoCloseable {
    private final Path root;
    private final Thread onExit = new Thread(this::deleteWhileInUse);

    public Throwaway() {
        try {
            root = Files.createTempDirectory("firn-review");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    /** A new, empty folder inside. */
    public Path folder(String purpose) {
        try {
            return Files.createTempDirectory(root, purpose);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A new folder inside with the same contents as another. The times are kept: a staged file's is its arrival. */
    public Path copyOf(Path original, String purpose) {
        return copy(original, folder(purpose));
    }

    /** Into a folder that exists, which it returns. */
    public static Path copy(Path original, Path copy) {
        try (Stream<Path> paths = Files.walk(original)) {
            for (Path path : paths.skip(1).toList()) {
                Files.copy(
                        path,
                        copy.resolve(original.relativize(path)),
                        StandardCopyOption.COPY_ATTRIBUTES,
                        LinkOption.NOFOLLOW_LINKS);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return copy;
    }

    @Override
    public void close() {
        delete();
        Runtime.getRuntime().removeShutdownHook(onExit);
    }

    /** Other threads go on writing until the process ends, so a folder may fill again as it is emptied. */
    private void deleteWhileInUse() {
        for (int attempt = 0; attempt < 5 && Files.exists(root); attempt++) {
            try {
                delete();
            } catch (UncheckedIOException refilled) {
                Thread.onSpinWait();
            }
        }
    }

    private void delete() {
        delete(root);
    }

    static void delete(Path root) {
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
