package dev.firn.local.session;

import dev.firn.local.api.EngineException;
import dev.firn.sql.DataType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A typed value, of one of the classes that {@link Result} lists. */
public record Value(DataType type, @Nullable Object object) {
    public static final Value NULL = new Value(DataType.NULL, null);

    /** A value with the type that its class implies. */
    public static Value of(@Nullable Object object) {
        if (object == null) {
            return NULL;
        } else if (object instanceof byte[] bytes) {
            return new Value(DataType.BINARY, HexFormat.of().withUpperCase().formatHex(bytes));
        } else if (object instanceof Double) {
            return new Value(DataType.FLOAT, object);
        } else if (object instanceof Number) {
            BigDecimal written = new BigDecimal(object.toString());
            if (Math.max(written.precision(), written.scale()) - Math.min(0L, written.scale())
                    > DataType.MAX_PRECISION) {
                return new Value(DataType.FLOAT, written.doubleValue());
            }
            BigDecimal number = written.setScale(Math.max(0, written.scale()));
            int precision = Math.min(DataType.MAX_PRECISION, Math.max(number.precision(), number.scale() + 1));
            return new Value(DataType.number(precision, number.scale()), number);
        }
        return new Value(typeOf(object), object);
    }

    private static DataType typeOf(Object object) {
        if (object instanceof String) {
            return DataType.TEXT;
        } else if (object instanceof Boolean) {
            return DataType.BOOLEAN;
        } else if (object instanceof LocalDate) {
            return DataType.DATE;
        } else if (object instanceof LocalTime) {
            return DataType.TIME;
        } else if (object instanceof LocalDateTime) {
            return DataType.TIMESTAMP_NTZ;
        } else if (object instanceof Instant) {
            return DataType.TIMESTAMP_LTZ;
        } else if (object instanceof OffsetDateTime) {
            return DataType.TIMESTAMP_TZ;
        }
        throw EngineException.unsupported(
                "a bound value of " + object.getClass().getSimpleName());
    }

    public boolean isTrue() {
        return Objects.equals(object, true);
    }
}
