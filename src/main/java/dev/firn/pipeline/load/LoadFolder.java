package dev.firn.pipeline.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A private temporary folder for converted files and links. Beside it lies a note of the names being staged, which the
 * process keeps locked. The operating system unlocks it when the process dies, and so a later load can tell.
 */
final class LoadFolder implements AutoCloseable {
    private static final String PREFIX = "firn-load";
    private static final String NOTE = ".note";

    /** Closing any channel to a file drops the whole process's lock on it, so these are never opened twice. */
    private static final Set<Path> OWN_NOTES = new HashSet<>();

    private final Path note;
    private final FileChannel channel;
    private final Thread onExit = new Thread(this::leave, "firn-scratch");
    private volatile boolean isStaging;
    private boolean isMade;

    private LoadFolder(Path note, FileChannel channel) {
        this.note = note;
        this.channel = channel;
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    static LoadFolder create() throws IOException {
        synchronized (OWN_NOTES) {
            while (true) {
                Path note = Files.createTempFile(PREFIX, NOTE);
                FileChannel channel = FileChannel.open(note, CREATE, WRITE);
                // Until it is locked, another process may take it for a dead load's and delete it.
                if (lock(channel) && Files.exists(note)) {
                    OWN_NOTES.add(note);
                    return new LoadFolder(note, channel);
                }
                channel.close();
            }
        }
    }

    /** On a file system without locks a load still works, and none is taken for dead. */
    private static boolean lock(FileChannel channel) {
        try {
            return channel.tryLock() != null;
        } catch (IOException noLocks) {
            return true;
        }
    }

    /** A folder inside it, with nothing in it. */
    Path emptied(String name) throws IOException {
        Path folder = folderOf(note);
        if (!isMade && folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createDirectory(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } else if (!isMade) {
            Files.createDirectory(folder);
        }
        isMade = true;
        delete(folder.resolve(name));
        return Files.createDirectory(folder.resolve(name));
    }

    /** To be called before the first of them is staged. */
    void staging(List<String> names) throws IOException {
        isStaging = true;
        ByteBuffer lines = UTF_8.encode(String.join("\n", names) + "\n");
        while (lines.hasRemaining()) {
            channel.write(lines);
        }
    }

    /** What was staged has been loaded or removed. */
    void settled() {
        isStaging = false;
    }

    /** Deletes the folders of this user's dead loads, and returns those that may have left something in a stage. */
    List<DeadLoad> deadLoads() {
        List<DeadLoad> dead = new ArrayList<>();
        synchronized (OWN_NOTES) {
            try (DirectoryStream<Path> notes = Files.newDirectoryStream(note.resolveSibling(""), PREFIX + "*" + NOTE)) {
                for (Path other : notes) {
                    if (!OWN_NOTES.contains(other)) {
                        bury(other).ifPresent(dead::add);
                    }
                }
            } catch (IOException | DirectoryIteratorException unlisted) {
                // Their staged files go by their age instead.
            }
        }
        return dead;
    }

    private Optional<DeadLoad> bury(Path other) {
        try (FileChannel theirs = FileChannel.open(other, READ, WRITE, NOFOLLOW_LINKS)) {
            if (!Files.getOwner(other).equals(Files.getOwner(note)) || theirs.tryLock() == null) {
                return Optional.empty();
            }
            delete(folderOf(other));
            List<String> names = new String(Channels.newInputStream(theirs).readAllBytes(), UTF_8)
                    .lines()
                    .toList();
            if (names.isEmpty()
                    || Files.getLastModifiedTime(other)
                            .toInstant()
                            .plus(DeadLoad.LONGEST_LIFE)
                            .isBefore(Instant.now())) {
                Files.delete(other);
            }
            return names.isEmpty() ? Optional.empty() : Optional.of(new DeadLoad(other, names));
        } catch (IOException goneOrNotOurs) {
            return Optional.empty();
        }
    }

    private static Path folderOf(Path note) {
        return note.resolveSibling(String.valueOf(note.getFileName()).replace(NOTE, ""));
    }

    /** A file that cannot be deleted is no reason to call a finished load a failure. */
    private static void delete(Path path) {
        File[] inside = Files.isDirectory(path, NOFOLLOW_LINKS) ? path.toFile().listFiles() : null;
        for (File each : inside == null ? new File[0] : inside) {
            delete(each.toPath());
        }
        path.toFile().delete();
    }

    private void leave() {
        delete(folderOf(note));
        if (!isStaging) {
            delete(note);
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (OWN_NOTES) {
            try (channel) {
                leave();
            } finally {
                OWN_NOTES.remove(note);
            }
        }
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException exiting) {
            // The hook finds nothing left to do.
        }
    }
}
