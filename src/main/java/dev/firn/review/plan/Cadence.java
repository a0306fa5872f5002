package dev.firn.review.plan;

import com.cronutils.descriptor.CronDescriptor;
import com.cronutils.model.time.ExecutionTime;
import dev.firn.sql.Schedules;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A task's schedule or a target lag, in words and in runs.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/create-task">CREATE TASK</a>
 */
final class Cadence {
    private static final ZonedDateTime YEAR = ZonedDateTime.of(2025, 1, 1, 0, 0, 0, 0, ZoneOffset.UTC);

    private Cadence() {}

    /** Such as "at 05:00 UTC, once a day". Text that is no schedule is left as it is. */
    static String inWords(String schedule) {
        String when = Schedules.cron(schedule)
                .map(cron -> CronDescriptor.instance(Locale.UK)
                                .describe(cron.fields())
                                .strip() + " " + cron.zone())
                .orElse("every "
                        + schedule.strip()
                                .toLowerCase(Locale.ROOT)
                                .replaceFirst("^1 (second|minute|hour|day)s?$", "$1"));
        return runsEachDay(schedule).map(runs -> when + ", " + rate(runs)).orElse(schedule);
    }

    static String rate(double runsEachDay) {
        String period = runsEachDay > 0.99 ? "day" : runsEachDay * 7 > 0.99 ? "week" : "year";
        long runs = Math.round(
                runsEachDay * Map.of("day", 1, "week", 7, "year", 365).getOrDefault(period, 1));
        return (runs == 1 ? "once" : runs + " times") + " a " + period;
    }

    /** On average over a year. */
    static Optional<Double> runsEachDay(String schedule) {
        return Schedules.interval(schedule)
                .or(() -> Schedules.lag(schedule))
                .map(period -> 86_400.0 / period.toSeconds())
                .filter(Double::isFinite)
                .or(() -> Schedules.cron(schedule).map(cron -> runsEachDay(ExecutionTime.forCron(cron.fields()))));
    }

    /** Every day on which it runs at all has the same times. */
    private static double runsEachDay(ExecutionTime times) {
        List<ZonedDateTime> days = runs(
                times,
                YEAR,
                YEAR.plusYears(1),
                run -> run.truncatedTo(ChronoUnit.DAYS).plusDays(1));
        return days.isEmpty()
                ? 0
                : days.size()
                        / 365.0
                        * runs(
                                        times,
                                        days.get(0),
                                        days.get(0).truncatedTo(ChronoUnit.DAYS).plusDays(1),
                                        run -> run.plusMinutes(1))
                                .size();
    }

    private static List<ZonedDateTime> runs(
            ExecutionTime times, ZonedDateTime from, ZonedDateTime until, UnaryOperator<ZonedDateTime> next) {
        return Stream.iterate(
                        times.nextExecution(from.minusSeconds(1)),
                        run -> run.filter(until::isAfter).isPresent(),
                        run -> times.nextExecution(next.apply(run.orElseThrow()).minusSeconds(1)))
                .map(Optional::orElseThrow)
                .toList();
    }
}
