package dev.firn.local.store;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.firn.local.api.EngineException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** The folder that holds a local warehouse, and the version of its layout. */
final class StateFolder {
    /** Raise this, and add an upgrade, when something that is stored changes its name or meaning. */
    static final int FORMAT = 2;

    private static final String MARKER = "format";
    private static final int GROUP_AND_OTHERS = 0b000_111_111;
    private static final int STICKY = 1 << 9;

    private StateFolder() {}

    /** Creates the folder if need be, and refuses one that this version cannot read before touching anything in it. */
    static Path prepare(Path folder) {
        try {
            if (Files.exists(folder.resolve(MARKER))) {
                check(folder.resolve(MARKER), marked(folder));
            } else {
                mark(Files.createDirectories(folder));
            }
            keepPrivate(folder);
            return folder.toRealPath();
        } catch (IOException failure) {
            throw unusable(folder, failure);
        }
    }

    /** The folder holds users' rows. One that is another's, or is everyone's like /tmp, is not ours to close. */
    private static void keepPrivate(Path folder) throws IOException {
        if (folder.getFileSystem().supportedFileAttributeViews().contains("unix")) {
            int mode = (int) Files.getAttribute(folder, "unix:mode");
            if ((mode & GROUP_AND_OTHERS) != 0 && (mode & STICKY) == 0) {
                try {
                    Files.setAttribute(folder, "unix:mode", mode & ~GROUP_AND_OTHERS);
                } catch (FileSystemException notTheOwner) {
                    // Its owner has shared it, or the disk keeps no modes.
                }
            }
        }
    }

    /** Says that the folder is in this version's format. */
    static void mark(Path folder) {
        Path marker = folder.resolve(MARKER);
        try {
            if (!Files.exists(marker) || !marked(folder).equals(String.valueOf(FORMAT))) {
                Path draft = Files.writeString(
                        folder.resolve(MARKER + "." + UUID.randomUUID()), FORMAT + "\n", CREATE, WRITE, SYNC);
                Files.move(draft, marker, StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (IOException failure) {
            throw unusable(folder, failure);
        }
    }

    private static String marked(Path folder) throws IOException {
        return new String(Files.readAllBytes(folder.resolve(MARKER)), StandardCharsets.UTF_8).strip();
    }

    private static EngineException unusable(Path folder, IOException failure) {
        return EngineException.storage(
                "Cannot use " + folder + " for the local warehouse: " + failure
                        + ". Check that it is a folder you can write to, on a disk with room.",
                failure);
    }

    private static void check(Path marker, String found) {
        if (found.matches("[1-" + FORMAT + "]")) {
            return;
        }
        String problem = found.matches("[0-9]{1,9}") && Integer.parseInt(found) > FORMAT
                ? " says format " + found + ", which a newer Firn wrote; this one reads format " + FORMAT
                        + ". Nothing was changed. Upgrade Firn"
                : " does not hold a format number. Nothing was changed. Restore the file";
        throw EngineException.storage(marker + problem + ", or move the folder away to start afresh.");
    }
}
