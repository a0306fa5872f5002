package dev.firn.warehouse;

import dev.firn.sql.Name;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One row of a result. Columns are found by label, whatever its case.
 *
 * @param values each a String, BigDecimal, Double, Boolean, LocalDate, LocalTime, LocalDateTime (a timestamp
 *     without a zone), OffsetDateTime (in UTC) or null
 */
public record Row(List<String> columns, List<@Nullable Object> values) {
    public boolean has(String column) {
        return columns.stream().anyMatch(column::equalsIgnoreCase);
    }

    /** Empty for NULL. */
    public Optional<Object> value(String column) {
        for (int index = 0; index < columns.size(); index++) {
            if (columns.get(index).equalsIgnoreCase(column)) {
                return Optional.ofNullable(values.get(index));
            }
        }
        throw new IllegalArgumentException("no column " + column + " among " + columns);
    }

    public Optional<String> optionalText(String column) {
        return value(column)
                .map(value -> value instanceof BigDecimal number ? number.toPlainString() : value.toString());
    }

    public String text(String column) {
        return optionalText(column).orElseThrow(() -> isNull(column));
    }

    public BigDecimal decimal(String column) {
        return new BigDecimal(text(column));
    }

    public long number(String column) {
        return decimal(column).longValueExact();
    }

    /** False for NULL. SHOW prints some booleans as text, which is read too. */
    public boolean isTrue(String column) {
        return optionalText(column).filter("true"::equalsIgnoreCase).isPresent();
    }

    /** A timestamp without a zone is taken as UTC. */
    public Optional<Instant> optionalInstant(String column) {
        return value(column)
                .map(value -> value instanceof LocalDateTime time
                        ? time.toInstant(ZoneOffset.UTC)
                        : ((OffsetDateTime) value).toInstant());
    }

    public Instant instant(String column) {
        return optionalInstant(column).orElseThrow(() -> isNull(column));
    }

    /** In a row of SHOW or of a history function, the object as {@code schema.name}. */
    public Name objectName() {
        return Name.of(text("schema_name"), text("name"));
    }

    /** A column of SHOW, where "not set" can be a missing column, NULL, nothing, or the word null. */
    public Optional<String> shown(String column) {
        return has(column)
                ? optionalText(column).filter(text -> !text.isEmpty() && !text.equals("null"))
                : Optional.empty();
    }

    private static IllegalStateException isNull(String column) {
        return new IllegalStateException("the column " + column + " is NULL");
    }
}
