package dev.firn.local.query;

import dev.firn.local.session.Value;
import dev.firn.sql.DataType;
import dev.firn.sql.DataType.Kind;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;

/** The type to which Snowflake brings values that are compared or that share a column. */
final class CommonType {
    /** Of two different kinds, the later one wins. */
    private static final List<Kind> PRECEDENCE = List.of(
            Kind.NULL,
            Kind.OBJECT,
            Kind.ARRAY,
            Kind.VARIANT,
            Kind.TEXT,
            Kind.BINARY,
            Kind.NUMBER,
            Kind.FLOAT,
            Kind.BOOLEAN,
            Kind.TIME,
            Kind.DATE,
            Kind.TIMESTAMP_NTZ,
            Kind.TIMESTAMP_LTZ,
            Kind.TIMESTAMP_TZ);

    private CommonType() {}

    static DataType of(List<Typed> values) {
        Kind kind = values.stream()
                .map(value -> value.type().kind())
                .max(Comparator.comparingInt(PRECEDENCE::indexOf))
                .orElse(Kind.NULL);
        if (values.stream().anyMatch(value -> value.type().semiStructured())) {
            boolean mixed = values.stream()
                            .map(value -> value.type().kind())
                            .filter(each -> each != Kind.NULL)
                            .distinct()
                            .count()
                    > 1;
            return kind == Kind.TEXT
                    ? DataType.TEXT
                    : mixed && (PRECEDENCE.indexOf(kind) <= PRECEDENCE.indexOf(Kind.BOOLEAN))
                            ? DataType.VARIANT
                            : DataType.of(kind);
        }
        if (kind == Kind.BINARY) {
            return DataType.BINARY;
        }
        if (kind == Kind.TEXT) {
            return DataType.text(values.stream()
                            .mapToInt(value -> value.type().precision())
                            .max()
                            .orElseThrow())
                    .collated(values.stream()
                            .map(value -> value.type().collation())
                            .max(Comparator.naturalOrder())
                            .orElseThrow());
        }
        if (kind != Kind.NUMBER) {
            return DataType.of(kind);
        }
        int leading = 1;
        int scale = 0;
        for (Typed value : values) {
            DataType type = value.is(Kind.TEXT) ? asNumber(value) : value.type();
            leading = Math.max(leading, type.precision() - type.scale());
            scale = Math.max(scale, type.scale());
        }
        return Arithmetic.sized(leading, scale);
    }

    /** Text that meets a number is read as NUMBER(18,5), unless it is a constant, which keeps its own digits. */
    static DataType asNumber(Typed text) {
        if (text.constant() != null
                && text.constant().object() instanceof String digits
                && digits.matches("-?[0-9]{1,25}(\\.[0-9]{1,12})?")) {
            return Value.of(new BigDecimal(digits)).type();
        }
        return DataType.number(18, 5);
    }
}
