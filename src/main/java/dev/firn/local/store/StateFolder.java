package dev.firn.local.store;

import dev.firn.local.api.EngineException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** The folder that holds a local warehouse, and the version of its layout. */
final class StateFolder {
    /** Raise this, and add an upgrade, when stored records or physical tables change shape. */
    static final int FORMAT = 1;

    private StateFolder() {}

    /** Creates the folder if need be, and refuses one that this version cannot read before touching anything in it. */
    static Path prepare(Path folder) {
        Path marker = folder.resolve("format");
        try {
            if (Files.exists(marker)) {
                check(marker, new String(Files.readAllBytes(marker), StandardCharsets.UTF_8).strip());
            } else {
                Files.createDirectories(folder);
                Path draft = Files.writeString(folder.resolve("format." + UUID.randomUUID()), FORMAT + "\n");
                Files.move(draft, marker, StandardCopyOption.ATOMIC_MOVE);
            }
            return folder.toRealPath();
        } catch (IOException failure) {
            throw EngineException.storage(
                    "Cannot use " + folder + " for the local warehouse: " + failure
                            + ". Check that it is a folder you can write to, on a disk with room.",
                    failure);
        }
    }

    private static void check(Path marker, String found) {
        if (found.equals(String.valueOf(FORMAT))) {
            return;
        }
        String problem = found.matches("[0-9]{1,9}") && Integer.parseInt(found) > FORMAT
                ? " says format " + found + ", which a newer Firn wrote; this one reads format " + FORMAT
                        + ". Nothing was changed. Upgrade Firn"
                : " does not hold a format number. Nothing was changed. Restore the file";
        throw new EngineException(
                EngineException.STORAGE, "58030", marker + problem + ", or move the folder away to start afresh.");
    }
}
