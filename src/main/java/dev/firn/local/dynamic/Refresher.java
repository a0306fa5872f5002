package dev.firn.local.dynamic;

import dev.firn.local.session.Context;
import dev.firn.local.session.Frame;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Stored;
import dev.firn.local.table.Counts;
import dev.firn.sql.tree.Definition;
import java.util.Collection;

/** Works out one refresh of a dynamic table. Creating it translates the definition; {@link #apply} does the work. */
interface Refresher {
    static Refresher of(Context context, Entry table) {
        return context.within(
                Frame.insideOf(table),
                () -> table.get(Definition.DynamicTable.class).custom()
                        ? new CustomRefresh(context, table, false)
                        : new DeclarativeRefresh(context, table));
    }

    /** What a refresh did: REFRESH_ACTION and the rows that changed. */
    @Stored("refresh_outcome(action, counts)")
    record Done(String action, Counts counts) {
        static final Done NO_DATA = new Done("NO_DATA", Counts.NONE);
    }

    /** The tables and views that the definition reads. */
    Collection<Entry> read();

    Done apply();
}
