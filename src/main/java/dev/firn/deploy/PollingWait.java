package dev.firn.deploy;

import java.time.Duration;
import java.util.List;

/** A bounded wait made of short pauses. */
final class PollingWait {
    private final long deadline;
    private final Duration pause;

    PollingWait(Duration limit, Duration pause) {
        this.deadline = System.nanoTime() + limit.toNanos();
        this.pause = pause;
    }

    boolean isOver() {
        return System.nanoTime() - deadline >= 0;
    }

    void pause() {
        try {
            Thread.sleep(pause.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new DeployException("interrupted", "the wait was interrupted", List.of(), "run the command again.");
        }
    }
}
