package dev.firn.pipeline.load;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The note of a load on this machine that ended without knowing what became of the files it was staging. */
record DeadLoad(Path note, List<String> stagedNames) {
    static final Duration LONGEST_LIFE = Duration.ofDays(1);

    void forget() {
        note.toFile().delete();
    }
}
