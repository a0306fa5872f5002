package dev.firn.local.driver;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.firn.local.server.Endpoint;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The right to open a state folder. The operating system takes it back from a process that dies. */
final class FolderLock implements AutoCloseable {
    /** Holds a running server's port, secret and process id, a line each. */
    static final String SERVER_FILE = "server";

    private static final String HOLDER_FILE = "holder";

    private final Path folder;
    private final FileChannel channel;

    private FolderLock(Path folder, FileChannel channel) {
        this.folder = folder;
        this.channel = channel;
    }

    static Optional<FolderLock> tryAcquire(Path folder) throws IOException {
        // Closing any channel to a file drops the whole process's lock on it, so a copy of this class in another
        // class loader, as Maven makes them, must be turned away before it opens one.
        if (System.getProperties().putIfAbsent(claim(folder), "held") != null) {
            return Optional.empty();
        }
        FileChannel channel = null;
        boolean locked = false;
        try {
            channel = FileChannel.open(folder.resolve("lock"), CREATE, WRITE);
            if (channel.tryLock() == null) {
                return Optional.empty();
            }
            Files.deleteIfExists(folder.resolve(SERVER_FILE));
            Files.writeString(
                    folder.resolve(HOLDER_FILE),
                    Long.toString(ProcessHandle.current().pid()));
            locked = true;
            return Optional.of(new FolderLock(folder, channel));
        } finally {
            if (!locked) {
                unlock(folder, channel);
            }
        }
    }

    /** The process that holds the folder, for a message. */
    static String holder(Path folder) throws IOException {
        return lines(folder.resolve(HOLDER_FILE)).stream()
                .filter(id -> id.matches("[0-9]{1,18}"))
                .findFirst()
                .flatMap(id -> ProcessHandle.of(Long.parseLong(id)))
                .map(process -> "process " + process.pid() + describe(process.info()))
                .orElse("another process");
    }

    /** The server that the holder announced, if it did. */
    static Optional<Endpoint> announced(Path folder) throws IOException {
        List<String> lines = lines(folder.resolve(SERVER_FILE));
        // A killed server's file is still there for a moment after the next holder has taken the lock.
        boolean alive = lines.size() == 3
                && lines.get(0).matches("[0-9]{1,5}")
                && lines.get(2).matches("[0-9]{1,18}")
                && ProcessHandle.of(Long.parseLong(lines.get(2))).isPresent();
        return alive ? Optional.of(new Endpoint(Integer.parseInt(lines.get(0)), lines.get(1))) : Optional.empty();
    }

    /** Invites other processes of this user to connect. A temporary file is born readable by its owner alone. */
    void announce(Endpoint endpoint) throws IOException {
        Path draft = Files.createTempFile(folder, SERVER_FILE, null);
        Files.writeString(
                draft,
                endpoint.port() + "\n" + endpoint.secret() + "\n"
                        + ProcessHandle.current().pid() + "\n");
        Files.move(draft, folder.resolve(SERVER_FILE), StandardCopyOption.ATOMIC_MOVE);
    }

    void withdraw() throws IOException {
        Files.deleteIfExists(folder.resolve(SERVER_FILE));
    }

    @Override
    public void close() throws IOException {
        try {
            Files.deleteIfExists(folder.resolve(HOLDER_FILE));
        } finally {
            unlock(folder, channel);
        }
    }

    private static void unlock(Path folder, @Nullable FileChannel channel) throws IOException {
        try {
            if (channel != null) {
                channel.close();
            }
        } finally {
            System.clearProperty(claim(folder));
        }
    }

    /** What follows the main class or jar: the command and its arguments, or Maven's goals. */
    private static String describe(ProcessHandle.Info info) {
        String command = info.commandLine().orElse("").replaceFirst("^.*?(firn\\.jar|cli\\.Firn)(?= [a-z-])", "firn");
        command = command.replaceFirst("^.*launcher\\.Launcher", "mvn");
        return command.startsWith("firn ") || command.startsWith("mvn ") ? " (" + command + ")" : "";
    }

    private static List<String> lines(Path file) throws IOException {
        try {
            return Files.readAllLines(file);
        } catch (NoSuchFileException absent) {
            return List.of();
        }
    }

    private static String claim(Path folder) {
        return "firn.lock." + folder;
    }
}
