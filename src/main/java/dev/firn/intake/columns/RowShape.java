package dev.firn.intake.columns;

/** What a row is. */
public enum RowShape {
    RECORD,
    BLANK,
    RAGGED,
    TOTALS,
    HEADER,
    /** One that {@code --where} leaves out. */
    UNWANTED
}
