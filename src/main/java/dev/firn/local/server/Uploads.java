package dev.firn.local.server;

import dev.firn.local.api.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** The PUTs under way. The driver never says when one ends, so they are looked at before every statement. */
final class Uploads {
    private final Path folder;
    private final List<PendingPut> open = new ArrayList<>();
    private boolean recovered;

    Uploads(Path folder) {
        this.folder = folder.toAbsolutePath().normalize();
    }

    synchronized PendingPut begin(Result.Transfer transfer) throws IOException {
        if (folder.toString().contains("~")) {
            throw new IOException("Snowflake's driver would read the ~ in " + folder
                    + " as the home folder. Move the project to a path without one.");
        }
        PendingPut upload = PendingPut.begin(folder.resolve(UUID.randomUUID().toString()), transfer);
        open.add(upload);
        return upload;
    }

    synchronized void publishComplete() throws IOException {
        if (!recovered && Files.isDirectory(folder)) {
            try (Stream<Path> leftovers = Files.list(folder)) {
                for (Path leftover : leftovers.toList()) {
                    end(PendingPut.recover(leftover), false);
                }
            }
        }
        recovered = true;
        for (PendingPut upload : open) {
            upload.publish(false);
        }
    }

    synchronized void end(PendingPut upload, boolean clientFinished) throws IOException {
        open.remove(upload);
        try {
            upload.publish(clientFinished);
        } finally {
            upload.discard();
        }
    }
}
