package dev.firn.local.query;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Value;
import dev.firn.sql.DataType;
import dev.firn.sql.DataType.Kind;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adding to, truncating and taking apart dates. See https://docs.snowflake.com/en/sql-reference/functions-date-time */
final class DateArithmetic {
    private static final List<String> SPELLINGS = List.of(
            "YEAR|Y|YY|YYY|YYYY|YR|YEARS|YRS",
            "QUARTER|Q|QTR|QTRS|QUARTERS",
            "MONTH|MM|MON|MONS|MONTHS",
            "WEEK|W|WK|WEEKS|WEEKOFYEAR|WOY|WY|WEEKISO|WEEK_ISO",
            "DAY|D|DD|DAYS|DAYOFMONTH",
            "HOUR|H|HH|HR|HOURS|HRS",
            "MINUTE|M|MI|MIN|MINUTES|MINS",
            "SECOND|S|SEC|SECONDS|SECS",
            "MILLISECOND|MS|MSEC|MILLISECONDS",
            "MICROSECOND|US|USEC|MICROSECONDS",
            "NANOSECOND|NS|NSEC|NANOSECONDS",
            "DAYOFWEEK|WEEKDAY|DOW|DW",
            "DAYOFWEEKISO|DAYOFWEEK_ISO|DOW_ISO",
            "DAYOFYEAR|YEARDAY|DOY|DY",
            "EPOCH_SECOND|EPOCH|EPOCH_SECONDS",
            "EPOCH_MILLISECOND|EPOCH_MILLISECONDS",
            "EPOCH_MICROSECOND|EPOCH_MICROSECONDS");
    private static final String DATE_UNITS = "YEAR|QUARTER|MONTH|WEEK|DAY";
    private static final String UNITS = DATE_UNITS + "|HOUR|MINUTE|SECOND|MILLISECOND|MICROSECOND";
    private static final Pattern INTERVAL = Pattern.compile("\\s*([+-]?[0-9]{1,15})\\s*([A-Za-z]*)\\s*");

    private final Casts casts;
    private final Zones zones;

    DateArithmetic(Casts casts) {
        this.casts = casts;
        this.zones = casts.zones();
    }

    Typed add(String part, Typed count, Typed to) {
        String unit = unit(part);
        Typed time = casts.temporal(to);
        String size = casts.whole(count).sql();
        String interval = unit.matches(DATE_UNITS)
                ? "to_" + unit + "s(cast(" + size + " as INTEGER))"
                : "to_" + unit + "s(" + size + ")";
        if (time.is(Kind.TIME) || (time.is(Kind.TIMESTAMP_LTZ) && !unit.matches(DATE_UNITS))) {
            return new Typed(
                    "(" + time.sql() + " + " + interval + ")",
                    DataType.of(time.type().kind()));
        }
        Typed sum = zones.onWall(time, wall -> "(" + wall + " + " + interval + ")");
        return time.is(Kind.DATE) && unit.matches(DATE_UNITS) ? casts.cast(sum, DataType.DATE) : sum;
    }

    Typed addInterval(Typed to, String interval, boolean subtract) {
        Typed sum = to;
        for (String term : interval.split(",", -1)) {
            Matcher parts = INTERVAL.matcher(term);
            if (!parts.matches()) {
                throw EngineException.unsupported("the interval '" + interval + "'");
            }
            long count = Long.parseLong(parts.group(1));
            sum = add(
                    parts.group(2).isEmpty() ? "SECOND" : parts.group(2),
                    Typed.of(Value.of(subtract ? -count : count)),
                    sum);
        }
        return sum;
    }

    /** Counts the boundaries crossed, not the time that passed. */
    Typed difference(String part, Typed from, Typed to) {
        String unit = unit(part);
        List<String> ends = casts.unify(List.of(casts.temporal(from), casts.temporal(to))).stream()
                .map(end -> end.is(Kind.TIMESTAMP_TZ) || (end.is(Kind.TIMESTAMP_LTZ) && !unit.matches(DATE_UNITS))
                        ? zones.utc(end)
                        : zones.wall(end))
                .map(end -> from.is(Kind.TIME) ? "(DATE '1970-01-01' + " + end + ")" : end)
                .map(end -> "date_trunc('" + unit + "', " + end + ")")
                .toList();
        return new Typed("date_diff('" + unit + "', " + String.join(", ", ends) + ")", DataType.number(18, 0));
    }

    Typed truncate(String part, Typed value) {
        String unit = unit(part);
        Typed truncated = zones.onWall(value, wall -> "cast(date_trunc('" + unit + "', " + wall + ") as TIMESTAMP)");
        return value.is(Kind.DATE) ? casts.cast(truncated, DataType.DATE) : truncated;
    }

    Typed extract(String part, Typed value) {
        if (value.is(Kind.TEXT)) {
            throw EngineException.compilation(
                    2016, "22000", "Function EXTRACT does not support " + value.type() + " argument type");
        }
        Typed time = casts.temporal(value);
        String name = canonical(part);
        String template = switch (name) {
            case "DAYOFWEEKISO" -> "isodow(#0)";
            case "NANOSECOND" -> "(microsecond(#0) % 1000000 * 1000)";
            case "EPOCH_SECOND" -> "(epoch_us(date_trunc('second', #0)) // 1000000)";
            case "EPOCH_MILLISECOND" -> "epoch_ms(#0)";
            case "EPOCH_MICROSECOND" -> "epoch_us(#0)";
            case "MILLISECOND", "MICROSECOND" -> throw invalid(part);
            default -> name + "(#0)";
        };
        boolean instant = name.startsWith("EPOCH") && (time.is(Kind.TIMESTAMP_LTZ) || time.is(Kind.TIMESTAMP_TZ));
        return new Typed(Typed.fill(template, instant ? zones.utc(time) : zones.wall(time)), DataType.number(18, 0));
    }

    private static String unit(String part) {
        String unit = canonical(part);
        if (unit.equals("NANOSECOND")) {
            throw EngineException.unsupported("nanoseconds");
        }
        if (!unit.matches(UNITS)) {
            throw invalid(part);
        }
        return unit;
    }

    private static String canonical(String part) {
        return SPELLINGS.stream()
                .filter(part.toUpperCase(Locale.ROOT)::matches)
                .map(spellings -> spellings.substring(0, spellings.indexOf('|')))
                .findFirst()
                .orElseThrow(() -> invalid(part));
    }

    private static EngineException invalid(String part) {
        return EngineException.compilation(
                2151, "22023", "['" + part + "'] is not a valid date/time component for this function.");
    }
}
