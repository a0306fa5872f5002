package dev.firn.pipeline;

import java.time.Instant;
import java.util.Optional;

/**
 * A file whose rows are in Bronze.
 *
 * @param path in the stage; Bronze has it as {@code source_file}
 * @param originalName as the user had it; empty for a file that came through a pipe
 */
public record ArrivedFile(String path, Optional<String> originalName, Instant arrivedAt, long rows, State state) {
    /** How far a file has come. */
    public enum State {
        /** In the feed's stream, for the next run. */
        WAITING,
        MERGED,
        RETRACTED,
        /** Neither merged nor in the stream, which went stale or was replaced. No task will ever see it. */
        LOST
    }
}
