package dev.firn.local.query;

import dev.firn.local.api.EngineException;
import dev.firn.local.store.Duck;
import dev.firn.sql.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Snowflake's date and time formats, as DuckDB's. See https://docs.snowflake.com/en/sql-reference/date-time-input-output */
final class TimeFormats {
    private static final Pattern ELEMENT = Pattern.compile(
            "\"([^\"]*)\"|YYYY|YY|MMMM|MON|MM|DD|DY|HH24|HH12|HH|AM|PM|MI|SS|FF[0-9]?|TZH:TZM|TZHTZM|TZH|[^A-Z\"]|T",
            Pattern.CASE_INSENSITIVE);
    private static final Map<String, String> CODES = Map.ofEntries(
            Map.entry("YYYY", "%Y"),
            Map.entry("YY", "%y"),
            Map.entry("MMMM", "%B"),
            Map.entry("MON", "%b"),
            Map.entry("MM", "%m"),
            Map.entry("DD", "%d"),
            Map.entry("DY", "%a"),
            Map.entry("HH24", "%H"),
            Map.entry("HH", "%H"),
            Map.entry("HH12", "%I"),
            Map.entry("AM", "%p"),
            Map.entry("PM", "%p"),
            Map.entry("MI", "%M"),
            Map.entry("SS", "%S"));

    private TimeFormats() {}

    static String format(Typed time, String format, Zones zones) {
        String wall = time.is(DataType.Kind.TIME) ? "(DATE '1970-01-01' + " + time.sql() + ")" : zones.wall(time);
        StringJoiner parts = new StringJoiner(" || ", "(", ")");
        StringBuilder plain = new StringBuilder();
        for (String element : elements(format)) {
            if (element.startsWith("FF") || element.startsWith("TZH")) {
                parts.add("strftime(" + wall + ", " + Duck.literal(plain.toString()) + ")");
                plain.setLength(0);
                parts.add(
                        element.startsWith("FF")
                                ? "left(strftime(" + wall + ", '%f') || '000', "
                                        + (element.length() > 2 ? element.substring(2) : "9") + ")"
                                : offset(time, element, zones));
            } else {
                plain.append(code(element));
            }
        }
        return parts.add(plain.isEmpty() ? "''" : "strftime(" + wall + ", " + Duck.literal(plain.toString()) + ")")
                .toString();
    }

    private static String offset(Typed time, String element, Zones zones) {
        if (!time.is(DataType.Kind.TIMESTAMP_LTZ) && !time.is(DataType.Kind.TIMESTAMP_TZ)) {
            return "'Z'";
        }
        String minutes = "date_diff('minute', " + zones.utc(time) + ", " + zones.wall(time) + ")";
        String rest = element.equals("TZH")
                ? ""
                : " || " + (element.contains(":") ? "':' || " : "") + "printf('%02d', abs(#0) % 60)";
        return Typed.fill(
                "case when #0 = 0 then 'Z' else (case when #0 < 0 then '-' else '+' end) || printf('%02d', abs(#0) // 60)"
                        + rest + " end",
                minutes);
    }

    /** The time on the wall that the text spells in this format, or NULL. */
    static String parse(String text, String format) {
        StringBuilder codes = new StringBuilder();
        for (String element : elements(format)) {
            if (element.startsWith("TZH")) {
                throw EngineException.unsupported("reading an offset by an explicit format");
            }
            codes.append(element.startsWith("FF") ? "%n" : code(element));
        }
        // With no digit it can only be "infinity" or "epoch", which DuckDB reads whatever the format.
        return Typed.fill(
                "case when regexp_matches(#0, '[0-9]') then cast(try_strptime(#0, #1) as TIMESTAMP) end",
                text,
                Duck.literal(codes.toString()));
    }

    private static String code(String element) {
        return CODES.getOrDefault(element, element.replace("\"", "").replace("%", "%%"));
    }

    private static List<String> elements(String format) {
        List<String> elements = new ArrayList<>();
        Matcher element = ELEMENT.matcher(format);
        for (int index = 0; index < format.length(); index = element.end()) {
            if (!element.region(index, format.length()).lookingAt()) {
                throw EngineException.unsupported("the date format '" + format + "'");
            }
            elements.add(
                    element.group(1) != null ? element.group() : element.group().toUpperCase(Locale.ROOT));
        }
        return elements;
    }
}
