package dev.firn.local.task;

import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.firn.local.api.EngineException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A task's SCHEDULE: an interval, or five cron fields in a time zone. */
public final class Timetable {
    private static final Pattern INTERVAL =
            Pattern.compile("(?i)\\s*([0-9]{1,7})\\s*(S|SECONDS?|M|MINUTES?|H|HOURS?)\\s*");
    private static final Pattern CRON = Pattern.compile("(?i)\\s*USING\\s+CRON\\s+((?:\\S+\\s+){5})(\\S+)\\s*");

    private Timetable() {}

    static Optional<Duration> interval(String schedule) {
        Matcher interval = INTERVAL.matcher(schedule);
        return interval.matches()
                ? Optional.of(Duration.parse("PT" + interval.group(1)
                        + Character.toUpperCase(interval.group(2).charAt(0))))
                : Optional.empty();
    }

    /** The first time after {@code last}. */
    public static Instant next(String schedule, Instant last) {
        return interval(schedule)
                .filter(length -> length.toSeconds() >= 10 && length.compareTo(Duration.ofDays(8)) <= 0)
                .map(last::plus)
                .or(() -> byCron(schedule, last))
                .orElseThrow(
                        () -> new EngineException(
                                91_401,
                                "22000",
                                "Invalid schedule was specified: '" + schedule
                                        + "'. Give '<n> MINUTES', from 10 seconds to 8 days, or 'USING CRON <five fields> <time zone>'."));
    }

    private static Optional<Instant> byCron(String schedule, Instant last) {
        Matcher cron = CRON.matcher(schedule);
        if (!cron.matches() || !ZoneId.getAvailableZoneIds().contains(cron.group(2))) {
            return Optional.empty();
        }
        CronParser parser = new CronParser(CronDefinitionBuilder.defineCron()
                .withMinutes()
                .withValidRange(0, 59)
                .withStrictRange()
                .and()
                .withHours()
                .withValidRange(0, 23)
                .withStrictRange()
                .and()
                .withDayOfMonth()
                .withValidRange(1, 31)
                .supportsL()
                .withStrictRange()
                .and()
                .withMonth()
                .withValidRange(1, 12)
                .withStrictRange()
                .and()
                .withDayOfWeek()
                .withValidRange(0, 7)
                .withMondayDoWValue(1)
                .withIntMapping(7, 0)
                .supportsL()
                .withStrictRange()
                .and()
                .instance());
        try {
            return ExecutionTime.forCron(parser.parse(cron.group(1).strip()))
                    .nextExecution(last.truncatedTo(ChronoUnit.SECONDS).atZone(ZoneId.of(cron.group(2))))
                    .map(ZonedDateTime::toInstant);
        } catch (IllegalArgumentException notCron) {
            return Optional.empty();
        }
    }
}
