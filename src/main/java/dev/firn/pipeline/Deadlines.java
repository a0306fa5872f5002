package dev.firn.pipeline;

import dev.firn.project.Environment;
import dev.firn.sql.Schedules;
import dev.firn.warehouse.Task;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * Tells late from overdue.
 *
 * @param grace the setting {@code overdue_hours}; without it nothing is ever overdue
 */
public record Deadlines(Instant now, Optional<Duration> grace) {
    public static Deadlines of(Environment environment, Instant now) {
        return new Deadlines(
                now,
                environment
                        .placeholder("overdue_hours")
                        .map(hours -> Duration.ofHours(Long.parseLong(hours)))
                        .filter(hours -> !hours.isZero()));
    }

    public boolean isOverdue(Instant due) {
        return grace.filter(allowed -> due.plus(allowed).isBefore(now)).isPresent();
    }

    /** Whether this root should long ago have done work that has been there since then. */
    public boolean isOverdue(Instant since, Optional<Task> root) {
        return grace.isPresent()
                && isOverdue(root.flatMap(Task::schedule)
                        .flatMap(schedule -> Schedules.next(schedule, since))
                        .orElse(since));
    }
}
