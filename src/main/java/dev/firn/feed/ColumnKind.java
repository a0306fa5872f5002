package dev.firn.feed;

import java.util.Locale;

/** How a column's text is read, and the type that Silver keeps it in. */
public enum ColumnKind {
    TEXT,
    WHOLE,
    DECIMAL,
    MONEY,
    DATE,
    TIMESTAMP,
    BOOLEAN,
    /** JSON, kept whole. */
    VARIANT,
    /** Only in a feed whose rules were written by hand. */
    CURRENCY;

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** One of the kinds for which rules can be written. */
    public static ColumnKind named(String word) {
        for (ColumnKind kind : values()) {
            if (kind != CURRENCY && kind.word().equalsIgnoreCase(word)) {
                return kind;
            }
        }
        throw Refusals.of(
                "there is no kind '%s'.".formatted(word),
                "Choose one of text, whole, decimal, money, date, timestamp, boolean and variant.");
    }

    boolean isTime() {
        return this == DATE || this == TIMESTAMP;
    }

    boolean isNumber() {
        return this == WHOLE || this == DECIMAL || this == MONEY;
    }
}
