package dev.firn.local.stage;

import java.io.IOException;

/** The fault lies with the file's content, not with the disk, and no later record can be found. */
final class UnreadableFileException extends IOException {
    private static final long serialVersionUID = 1L;

    UnreadableFileException(String message) {
        super(message);
    }
}
