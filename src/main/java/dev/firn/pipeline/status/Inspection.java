package dev.firn.pipeline.status;

import dev.firn.pipeline.Deadlines;
import dev.firn.pipeline.Durations;
import dev.firn.project.Environment;
import dev.firn.warehouse.Warehouse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What the readers share: the session, the warehouse's time, and the problems found so far. */
record Inspection(Warehouse warehouse, Environment environment, Instant now, List<Problem> problems) {
    void report(String id, String subject, String cause, String remedy) {
        problems.add(new Problem(id, subject, cause, remedy));
    }

    /** A command line for this environment, ready to paste. */
    String command(String words) {
        return "`firn " + words + environment.options() + "`";
    }

    Deadlines deadlines() {
        return Deadlines.of(environment, now);
    }

    Duration since(Instant then) {
        return Duration.between(then, now);
    }

    String ago(Instant then) {
        return Durations.describe(since(then)) + " ago";
    }
}
