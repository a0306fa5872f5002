package dev.firn.pipeline;

import java.time.Duration;

/** Lengths of time in messages. */
public final class Durations {
    private Durations() {}

    /** Rounded down, in the largest unit of which there are at least two. */
    public static String describe(Duration duration) {
        if (duration.toDays() >= 2) {
            return duration.toDays() + " days";
        }
        if (duration.toHours() >= 2) {
            return duration.toHours() + " hours";
        }
        if (duration.toMinutes() >= 2) {
            return duration.toMinutes() + " minutes";
        }
        return duration.toSeconds() == 1 ? "1 second" : Math.max(0, duration.toSeconds()) + " seconds";
    }
}
