package dev.firn.local.server;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.sql.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Values as they cross the wire: always text, with times counted from the epoch.
 *
 * @see <a href="https://docs.snowflake.com/en/developer-guide/sql-api/handling-responses">Results</a>
 * @see <a href="https://docs.snowflake.com/en/developer-guide/sql-api/submitting-requests">Binds</a>
 */
final class WireValues {
    private static final int NANO_DIGITS = 9;
    private static final long MILLIS_PER_DAY = 86_400_000;

    /** Added to an offset in minutes, so that it is never negative. */
    private static final int OFFSET_BIAS = 1440;

    private WireValues() {}

    static ObjectNode describe(Result.Column column) {
        DataType type = column.type();
        String name = switch (type.kind()) {
            case NUMBER -> "fixed";
            case FLOAT -> "real";
            case TEXT, NULL, OTHER -> "text";
            case VARIANT, OBJECT, ARRAY, BINARY, BOOLEAN, DATE, TIME, TIMESTAMP_NTZ, TIMESTAMP_LTZ, TIMESTAMP_TZ ->
                type.kind().name().toLowerCase(Locale.ROOT);
        };
        return Replies.object()
                .put("name", column.name())
                .put("type", name)
                .put("nullable", true)
                .put("length", type.is(DataType.Kind.TEXT) || type.is(DataType.Kind.BINARY) ? type.precision() : 0)
                .put("precision", type.is(DataType.Kind.NUMBER) ? type.precision() : 0)
                .put("scale", type.timestamp() || type.is(DataType.Kind.TIME) ? NANO_DIGITS : type.scale());
    }

    static @Nullable String encode(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof Double real && real.isInfinite()) {
            return real > 0 ? "inf" : "-inf";
        } else if (value instanceof Boolean flag) {
            return flag ? "1" : "0";
        } else if (value instanceof LocalDate date) {
            return Long.toString(date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            return BigDecimal.valueOf(time.toNanoOfDay(), NANO_DIGITS).toPlainString();
        } else if (value instanceof LocalDateTime time) {
            return seconds(time.toInstant(ZoneOffset.UTC));
        } else if (value instanceof Instant instant) {
            return seconds(instant);
        } else if (value instanceof OffsetDateTime time) {
            return seconds(time.toInstant()) + " " + (time.getOffset().getTotalSeconds() / 60 + OFFSET_BIAS);
        }
        return value == null ? null : value.toString();
    }

    static @Nullable Object decode(String type, JsonNode value) {
        if (value.isNull() || value.isMissingNode()) {
            return null;
        }
        if (value.isContainer()) {
            throw EngineException.unsupported("binding an object, or arrays together with single values");
        }
        String text = value.asString();
        try {
            return switch (type) {
                case "TEXT" -> text;
                case "BINARY" -> HexFormat.of().parseHex(text);
                case "FIXED" -> new BigDecimal(text);
                case "REAL" -> Double.valueOf(text);
                case "BOOLEAN" -> text.equalsIgnoreCase("true") || text.equals("1");
                case "DATE" -> LocalDate.ofEpochDay(Math.floorDiv(Long.parseLong(text), MILLIS_PER_DAY));
                case "TIME" -> LocalTime.ofNanoOfDay(Long.parseLong(text));
                case "TIMESTAMP_NTZ" -> LocalDateTime.ofInstant(instant(text), ZoneOffset.UTC);
                case "TIMESTAMP_LTZ" -> instant(text);
                case "TIMESTAMP_TZ" -> withOffset(text.split(" ", 2));
                default -> throw EngineException.unsupported("a bind value of type " + type);
            };
        } catch (IllegalArgumentException | ArithmeticException | DateTimeException unreadable) {
            throw new EngineException(2049, "42601", "Bind value '" + text + "' is not a valid " + type + ".");
        }
    }

    private static String seconds(Instant instant) {
        return BigDecimal.valueOf(instant.getEpochSecond())
                .add(BigDecimal.valueOf(instant.getNano(), NANO_DIGITS))
                .toPlainString();
    }

    private static Instant instant(String nanos) {
        BigInteger[] parts = new BigDecimal(nanos).toBigInteger().divideAndRemainder(BigInteger.TEN.pow(NANO_DIGITS));
        return Instant.ofEpochSecond(parts[0].longValueExact(), parts[1].longValue());
    }

    private static OffsetDateTime withOffset(String[] parts) {
        int minutes = parts.length == 2 ? Integer.parseInt(parts[1]) - OFFSET_BIAS : 0;
        return instant(parts[0]).atOffset(ZoneOffset.ofTotalSeconds(minutes * 60));
    }
}
