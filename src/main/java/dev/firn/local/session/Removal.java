package dev.firn.local.session;

import dev.firn.local.store.Entry;
import dev.firn.sql.ObjectKind;
import java.util.List;
import java.util.function.Predicate;

/** Takes objects out of the catalog, with whatever they contain. */
public final class Removal {
    private Removal() {}

    public static void drop(Context context, Entry entry) {
        context.features().type(entry.kind()).checkDrop(context, entry);
        boolean contains = entry.kind() == ObjectKind.DATABASE || entry.kind() == ObjectKind.SCHEMA;
        dropAll(context, other -> other.id() == entry.id() || (contains && other.isInside(entry.name())));
    }

    /** Ends a session: its open transaction is rolled back and its temporary objects go. */
    public static void endSession(Context context) {
        context.transaction().rollback();
        dropAll(context, entry -> entry.variant().equals(context.temporaryVariant()));
    }

    public static void dropAll(Context context, Predicate<Entry> doomed) {
        if (context.catalog().all().noneMatch(doomed)) {
            return;
        }
        context.transaction().write(() -> {
            List<Entry> entries = context.catalog().all().filter(doomed).toList();
            entries.forEach(context.transaction()::remove);
            entries.forEach(entry -> context.features().type(entry.kind()).dropped(context, entry));
            return entries;
        });
    }
}
