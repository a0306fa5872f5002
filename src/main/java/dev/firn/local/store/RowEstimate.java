package dev.firn.local.store;

/**
 * How many rows a table has, for choosing between plans that give the same result. Rows from before the count was kept
 * are missing from it.
 */
@Stored("row_estimate(rows)")
public record RowEstimate(long rows) {
    /** Below this, DuckDB takes longer to plan a cleverer query than to run the plain one. */
    public static final long MANY = 100_000;

    public static RowEstimate of(Entry table) {
        return table.find(RowEstimate.class).orElse(new RowEstimate(0));
    }

    public RowEstimate plus(long change) {
        return new RowEstimate(Math.max(0, rows + change));
    }

    public boolean isMany() {
        return rows >= MANY;
    }
}
