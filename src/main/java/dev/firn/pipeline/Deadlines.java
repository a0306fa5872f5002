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
 * @param grace the setting {@code overdue_hours}; with zero, nothing is ever overdue
 */
public record Deadlines(Instant now, Duration grace) {
    public static Deadlines of(Environment environment, Instant now) {
        return new Deadlines(
                now,
                Duration.ofHours(
                        Long.parseLong(environment.placeholder("overdue_hours").orElse("12"))));
    }

    public boolean isOverdue(Instant due) {
        return !grace.isZero() && due.plus(grace).isBefore(now);
    }

    /** Whether this root should long ago have done work that has been there since then. */
    public boolean isOverdue(Instant since, Optional<Task> root) {
        return isOverdue(root.flatMap(Task::schedule)
                .flatMap(schedule -> Schedules.next(schedule, since))
                .orElse(since));
    }
}
