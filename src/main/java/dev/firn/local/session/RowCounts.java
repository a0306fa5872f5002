package dev.firn.local.session;

import dev.firn.local.store.Entry;
import dev.firn.local.store.Facets;
import dev.firn.local.store.StoredTable;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/** How many rows tables have. */
public final class RowCounts {
    /** Below this, DuckDB takes longer to plan a cleverer query than to run the plain one. */
    public static final long MANY = 100_000;

    /** Flyway lists its history table six times a migration. Each write gives a table's entry new facets. */
    private static final Map<Facets, Long> KNOWN = Collections.synchronizedMap(new WeakHashMap<>());

    private RowCounts() {}

    public static long of(Context context, Entry table) {
        if (table.get(StoredTable.class).versions().changed() == 0) {
            return 0;
        }
        Long count = KNOWN.get(table.facets());
        if (count == null) {
            count = context.transaction()
                    .number("select count(*) from "
                            + table.get(StoredTable.class).table());
            KNOWN.put(table.facets(), count);
        }
        return count;
    }
}
