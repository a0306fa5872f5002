package dev.firn.sql;

/**
 * A Snowflake type, with its synonyms resolved.
 *
 * @param precision digits of a NUMBER, characters of a TEXT or bytes of a BINARY; otherwise zero
 * @param scale decimals of a NUMBER; for a time kept to fewer than six decimals, one more than their number
 * @param written a type of the kind OTHER as SQL; otherwise empty
 * @param collation by which a TEXT is compared, in lower case; empty if by its bytes
 */
public record DataType(Kind kind, int precision, int scale, String written, String collation) {
    public static final int MAX_PRECISION = 38;
    public static final int MAX_LENGTH = 16_777_216;

    public static final DataType INTEGER = number(MAX_PRECISION, 0);
    public static final DataType TEXT = text(MAX_LENGTH);
    public static final DataType FLOAT = of(Kind.FLOAT);
    public static final DataType BOOLEAN = of(Kind.BOOLEAN);
    public static final DataType DATE = of(Kind.DATE);
    public static final DataType TIME = of(Kind.TIME);
    public static final DataType TIMESTAMP_NTZ = of(Kind.TIMESTAMP_NTZ);
    public static final DataType TIMESTAMP_LTZ = of(Kind.TIMESTAMP_LTZ);
    public static final DataType TIMESTAMP_TZ = of(Kind.TIMESTAMP_TZ);
    public static final DataType NULL = of(Kind.NULL);
    public static final DataType VARIANT = of(Kind.VARIANT);
    public static final DataType OBJECT = of(Kind.OBJECT);
    public static final DataType ARRAY = of(Kind.ARRAY);
    public static final DataType BINARY = new DataType(Kind.BINARY, MAX_LENGTH / 2, 0);

    /** The families of types. */
    public enum Kind {
        NUMBER,
        FLOAT,
        TEXT,
        BOOLEAN,
        DATE,
        TIME,
        TIMESTAMP_NTZ,
        TIMESTAMP_LTZ,
        TIMESTAMP_TZ,
        VARIANT,
        OBJECT,
        ARRAY,
        BINARY,
        /** The type of a bare NULL. */
        NULL,
        /** GEOGRAPHY, VECTOR, the structured types and the rest, which Firn reads in a definition but cannot compute with. */
        OTHER
    }

    public DataType(Kind kind, int precision, int scale) {
        this(kind, precision, scale, "", "");
    }

    public static DataType of(Kind kind) {
        return new DataType(kind, 0, 0);
    }

    public static DataType number(int precision, int scale) {
        return new DataType(Kind.NUMBER, precision, scale);
    }

    public static DataType text(int length) {
        return new DataType(Kind.TEXT, length, 0);
    }

    public DataType collated(String specification) {
        return new DataType(kind, precision, scale, written, specification);
    }

    public boolean is(Kind other) {
        return kind == other;
    }

    public boolean numeric() {
        return kind == Kind.NUMBER || kind == Kind.FLOAT;
    }

    public boolean semiStructured() {
        return kind == Kind.VARIANT || kind == Kind.OBJECT || kind == Kind.ARRAY;
    }

    public boolean timestamp() {
        return kind == Kind.TIMESTAMP_NTZ || kind == Kind.TIMESTAMP_LTZ || kind == Kind.TIMESTAMP_TZ;
    }

    /** The type as SQL, with the digits of a time and the collation of a text. */
    public String sql() {
        if (kind == Kind.OTHER) {
            return written;
        } else if (!collation.isEmpty()) {
            return this + " COLLATE " + Quoting.literal(collation);
        }
        return kind == Kind.NUMBER || scale == 0 ? toString() : this + "(" + (scale - 1) + ")";
    }

    @Override
    public String toString() {
        if (kind == Kind.OTHER) {
            return written;
        } else if (kind == Kind.NUMBER) {
            return "NUMBER(" + precision + "," + scale + ")";
        }
        return kind == Kind.TEXT
                ? "VARCHAR(" + precision + ")"
                : kind == Kind.BINARY ? "BINARY(" + precision + ")" : kind.name();
    }

    /** As DESCRIBE and GET_DDL write it, which always give the digits of a time. */
    public String described() {
        return (timestamp() || kind == Kind.TIME) && scale == 0 ? this + "(9)" : sql();
    }
}
