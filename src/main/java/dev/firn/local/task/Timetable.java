package dev.firn.local.task;

import dev.firn.local.api.EngineException;
import dev.firn.sql.Schedules;
import java.time.Instant;

/** When a task or an alert is next due. */
public final class Timetable {
    private Timetable() {}

    /** The first time after {@code last}. */
    public static Instant next(String schedule, Instant last) {
        return Schedules.next(schedule, last)
                .orElseThrow(
                        () -> new EngineException(
                                91_401,
                                "22000",
                                "Invalid schedule was specified: '" + schedule
                                        + "'. Give '<n> MINUTES', from 10 seconds to 8 days, or 'USING CRON <five fields> <time zone>'."));
    }
}
