package dev.firn.local.query;

import dev.firn.local.api.Result;
import dev.firn.local.computed.JsonText;
import dev.firn.local.computed.Variants;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.session.Value;
import dev.firn.local.store.AccountClock;
import dev.firn.local.store.Duck;
import dev.firn.sql.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Struct;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Moves values between Java and DuckDB. */
public final class Constants {
    private Constants() {}

    static String sql(Value value) {
        Object object = value.object();
        if (object == null) {
            return value.type().is(DataType.Kind.NULL) ? "NULL" : "NULL::" + Duck.type(value.type());
        }
        return switch (value.type().kind()) {
            case NUMBER -> number((BigDecimal) object, value.type());
            case TEXT, BINARY -> Duck.literal(object.toString());
            case VARIANT, OBJECT, ARRAY ->
                Duck.literal(
                        object instanceof Result.Document document
                                ? document.stored()
                                : Variants.write(new JsonText(object.toString()).only()));
            case BOOLEAN -> object.toString();
            case FLOAT, DATE, TIME -> "'" + object + "'::" + Duck.type(value.type());
            case TIMESTAMP_NTZ -> timestamp(((LocalDateTime) object).toInstant(ZoneOffset.UTC));
            case TIMESTAMP_LTZ -> timestamp((Instant) object);
            case TIMESTAMP_TZ -> {
                OffsetDateTime time = (OffsetDateTime) object;
                yield "{micros: " + AccountClock.micros(time.toInstant()) + "::BIGINT, minutes: "
                        + time.getOffset().getTotalSeconds() / 60 + "}";
            }
            case NULL, OTHER -> throw new IllegalArgumentException("A value of type " + value.type());
        };
    }

    private static String number(BigDecimal number, DataType type) {
        String digits = number.toPlainString();
        return number.signum() >= 0 && digits.length() < 10 && number.scale() == type.scale()
                ? digits
                : "'" + digits + "'::" + Duck.type(type);
    }

    private static String timestamp(Instant time) {
        return "make_timestamp(" + AccountClock.micros(time) + "::BIGINT)";
    }

    /** A query that gives exactly these rows. */
    public static DuckQuery rows(Result result) {
        List<Result.Column> columns = result.columns();
        StringJoiner rows = new StringJoiner(", ");
        for (List<@Nullable Object> row : result.rows()) {
            rows.add(IntStream.range(0, columns.size())
                    .mapToObj(index -> row.get(index) == null
                            ? "NULL"
                            : sql(new Value(columns.get(index).type(), row.get(index))))
                    .collect(Collectors.joining(", ", "(", ")")));
        }
        String typed = IntStream.range(0, columns.size())
                .mapToObj(index ->
                        "c" + index + "::" + Duck.type(columns.get(index).type()) + " as c" + index)
                .collect(Collectors.joining(", "));
        return result.rows().isEmpty()
                ? DuckQuery.withoutRows(columns)
                : new DuckQuery(
                        "select " + typed + " from (values " + rows + ") as given(" + DuckQuery.names(columns.size())
                                + ")",
                        columns);
    }

    static @Nullable Object read(ResultSet row, int column, DataType type) throws SQLException {
        Object raw = row.getObject(column);
        if (raw == null) {
            return null;
        }
        return switch (type.kind()) {
            case NUMBER ->
                (raw instanceof BigDecimal exact ? exact : new BigDecimal(raw.toString()))
                        .setScale(type.scale(), RoundingMode.HALF_UP);
            case FLOAT -> ((Number) raw).doubleValue();
            case TEXT, BINARY, NULL, OTHER -> raw.toString();
            case VARIANT, OBJECT, ARRAY -> Variants.document(raw.toString());
            case BOOLEAN -> raw;
            case DATE -> row.getObject(column, LocalDate.class);
            case TIME -> row.getObject(column, LocalTime.class);
            case TIMESTAMP_NTZ -> row.getObject(column, LocalDateTime.class);
            case TIMESTAMP_LTZ -> row.getObject(column, LocalDateTime.class).toInstant(ZoneOffset.UTC);
            case TIMESTAMP_TZ -> {
                Object[] parts = ((Struct) raw).getAttributes();
                yield AccountClock.instant(((Number) parts[0]).longValue())
                        .atOffset(ZoneOffset.ofTotalSeconds(((Number) parts[1]).intValue() * 60));
            }
        };
    }
}
