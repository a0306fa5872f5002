package dev.firn.local.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.local.query.GroupTotals;
import dev.firn.local.session.Context;
import dev.firn.local.session.DuckQuery;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Stored;
import dev.firn.local.store.StoredTable;
import dev.firn.local.table.ChangeLog;
import java.util.Optional;
import java.util.UUID;

/**
 * Keeps a dynamic table's {@link GroupTotals} up to date from its source's changes. They are only a short cut: whenever
 * they might be wrong, they are worked out again from all the rows.
 */
final class KeptTotals {
    private KeptTotals() {}

    /**
     * What the totals were last made of.
     *
     * @param plan identifies their query, their table and the source's columns
     * @param rows how many the source had at that version
     */
    @Stored("totals_basis(plan, version, rows)")
    record Basis(String plan, long version, long rows) {}

    static void update(Context context, Entry table, GroupTotals totals) {
        StoredTable source = totals.source().get(StoredTable.class);
        String kept = table.get(StoredTable.class).totals();
        String whole = totals.of(DuckQuery.of(source));
        String plan = UUID.nameUUIDFromBytes((kept + " " + source.shape() + " " + whole).getBytes(UTF_8))
                .toString();
        long version = source.versions().changed();
        long rows = count(context, DuckQuery.of(source));
        String query = table.find(Basis.class)
                .filter(basis -> basis.plan().equals(plan))
                .flatMap(basis ->
                        moved(context, totals, new ChangeLog(source, basis.version(), version), rows - basis.rows()))
                .orElse(whole);
        context.transaction().execute("create or replace table " + kept + " as " + query);
        context.transaction().save(context.latest(table).with(new Basis(plan, version, rows)));
    }

    /** Empty if the changes do not add up to the growth, since the log no longer has every row that has gone. */
    private static Optional<String> moved(Context context, GroupTotals totals, ChangeLog changes, long growth) {
        return count(context, changes.came()) - count(context, changes.gone()) == growth
                ? Optional.of(totals.after(changes.came(), changes.gone()))
                : Optional.empty();
    }

    private static long count(Context context, DuckQuery rows) {
        return context.transaction().number("select count(*) from (" + rows.sql() + ")");
    }
}
