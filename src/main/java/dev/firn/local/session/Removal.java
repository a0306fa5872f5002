package dev.firn.local.session;

import dev.firn.local.api.EngineException;
import dev.firn.local.store.Dropped;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Takes objects out of the catalog, with whatever they contain, and brings them back. */
public final class Removal {
    private static final Set<ObjectKind> RECOVERABLE = EnumSet.of(
            ObjectKind.DATABASE, ObjectKind.SCHEMA, ObjectKind.TABLE, ObjectKind.DYNAMIC_TABLE, ObjectKind.TAG);

    private Removal() {}

    /** Spares what was made from the id {@code successor} on, which replaces the object under its name. */
    public static void drop(Context context, Entry entry, long successor) {
        context.features().type(entry.kind()).checkDrop(context, entry);
        boolean contains = entry.kind() == ObjectKind.DATABASE || entry.kind() == ObjectKind.SCHEMA;
        Predicate<Entry> doomed = other ->
                other.id() == entry.id() || (contains && other.id() < successor && other.isInside(entry.name()));
        Duration retention = context.retention(entry);
        if (RECOVERABLE.contains(entry.kind()) && !retention.isZero()) {
            Dropped mark = new Dropped(
                    entry.id(),
                    parent(context, entry.name()),
                    context.now(),
                    context.now().plus(retention));
            List<Entry> kept = context.catalog()
                    .all()
                    .filter(doomed)
                    .filter(other -> !Context.isTemporary(other))
                    .toList();
            kept.forEach(other -> context.transaction().save(other.with(mark)));
            kept.stream()
                    .filter(Access::isRole)
                    .forEach(role -> context.features().type(role.kind()).dropped(context, role));
        }
        dropAll(context, doomed);
        purge(context);
    }

    /** Frees what was dropped longer ago than its retention. */
    public static void purge(Context context) {
        purge(context, context.now());
    }

    /** Frees what was dropped and could not be brought back at that time. */
    public static void purge(Context context, Instant time) {
        for (Entry entry : context.catalog()
                .dropped()
                .filter(gone -> gone.get(Dropped.class).until().isBefore(time))
                .toList()) {
            context.transaction().write(() -> {
                context.transaction().remove(entry);
                if (!Access.isRole(entry)) {
                    context.features().free(context, entry);
                }
                return entry;
            });
        }
    }

    /** The object of that name that was dropped last. https://docs.snowflake.com/en/sql-reference/sql/undrop-table */
    public static Entry lastDropped(Context context, ObjectKind kind, Name full) {
        if (!RECOVERABLE.contains(kind)) {
            throw Errors.refused("A " + kind.words() + " cannot be undropped.");
        }
        long parent = parent(context, full);
        return context.catalog()
                .dropped()
                .filter(entry -> entry.kind() == kind && entry.name().last().equals(full.last()))
                .filter(entry -> {
                    Dropped mark = entry.get(Dropped.class);
                    return mark.root() == entry.id()
                            && mark.parent() == parent
                            && mark.until().isAfter(context.now());
                })
                .max(Comparator.comparing(entry -> entry.get(Dropped.class).at()))
                .orElseThrow(() -> EngineException.compilation(
                        2043, "02000", kind.title() + " " + full.last() + " did not exist or was purged."));
    }

    public static void restore(Context context, Entry root, Name full) {
        for (Entry entry : context.catalog()
                .dropped()
                .filter(gone -> gone.get(Dropped.class).root() == root.id())
                .toList()) {
            context.transaction().save(entry.without(Dropped.class).renamed(entry.nameIn(full)));
        }
    }

    private static long parent(Context context, Name full) {
        return full.size() == 1
                ? 0
                : context.stored(ObjectKind.holding(full), full.parent())
                        .orElseThrow()
                        .id();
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
            entries.forEach(entry -> context.features().free(context, entry));
            return entries;
        });
    }
}
