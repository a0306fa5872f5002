package dev.firn.local.dynamic;

import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.OptionRules;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which dynamic tables read which, and their target lags. */
final class Chains {
    private static final Pattern LAG = Pattern.compile("\\s*([0-9]{1,7})\\s*(SECOND|MINUTE|HOUR|DAY)S?\\s*");

    private Chains() {}

    /** The lag, or nothing for DOWNSTREAM and for a table whose scheduler is off. */
    static Optional<Duration> lag(Entry table) {
        return table.options()
                .word("TARGET_LAG")
                .filter(lag -> !lag.equals("DOWNSTREAM"))
                .map(lag -> {
                    Matcher parts = LAG.matcher(lag);
                    if (!parts.matches()) {
                        throw OptionRules.invalid("TARGET_LAG", lag);
                    }
                    return Duration.of(Long.parseLong(parts.group(1)), ChronoUnit.valueOf(parts.group(2) + "S"));
                });
    }

    static void checkLag(Context context, Entry table) {
        lag(table).ifPresent(lag -> {
            if (lag.toSeconds() < 60) {
                throw Errors.refused("Invalid target lag: dynamic tables do not support lag values under 60 seconds.");
            }
            boolean ordered = above(context, table).stream()
                            .flatMap(other -> lag(other).stream())
                            .allMatch(upstream -> upstream.compareTo(lag) <= 0)
                    && below(context, table).stream()
                            .flatMap(other -> lag(other).stream())
                            .allMatch(downstream -> downstream.compareTo(lag) >= 0);
            if (!ordered) {
                throw Errors.refused(
                        "The target lag of a dynamic table must be at least that of the dynamic tables it reads.");
            }
        });
    }

    /** The dynamic tables that this one reads, directly or not, each after those that it reads itself. */
    static List<Entry> above(Context context, Entry table) {
        Map<Long, Entry> found = new LinkedHashMap<>();
        collect(context, table, found, new HashSet<>(Set.of(table.id())));
        return List.copyOf(found.values());
    }

    private static void collect(Context context, Entry table, Map<Long, Entry> found, Set<Long> seen) {
        for (Map.Entry<String, RefreshState.Seen> read :
                RefreshState.of(table).sources().entrySet()) {
            Optional.of(read)
                    .filter(source -> source.getValue().hasRows())
                    .flatMap(source -> context.stored(ObjectKind.TABLE, Name.parse(source.getKey())))
                    .filter(source -> source.kind() == ObjectKind.DYNAMIC_TABLE && seen.add(source.id()))
                    .ifPresent(source -> {
                        collect(context, source, found, seen);
                        found.put(source.id(), source);
                    });
        }
    }

    static List<Entry> below(Context context, Entry table) {
        return context.catalog()
                .all(ObjectKind.DYNAMIC_TABLE)
                .filter(other -> above(context, other).stream()
                        .anyMatch(source -> source.name().equals(table.name())))
                .toList();
    }

    /** Suspends a table and those that read it. */
    static void suspend(Context context, Entry table, String reason) {
        set(context, table, new RefreshState.Suspension(reason, context.now()));
        below(context, table).stream()
                .filter(other -> RefreshState.of(other).suspension() == null)
                .forEach(other -> set(
                        context,
                        other,
                        new RefreshState.Suspension(
                                reason.equals("USER_SUSPENDED") ? "UPSTREAM_USER_SUSPENDED" : "UPSTREAM_" + reason,
                                context.now())));
    }

    /** Resumes a table, and those that were suspended only because of it. */
    static void resume(Context context, Entry table) {
        set(context, table, null);
        for (Entry other : below(context, table)) {
            if (RefreshState.of(other).suspension() != null
                    && !isSuspendedItself(other)
                    && above(context, other).stream().noneMatch(Chains::isSuspendedItself)) {
                set(context, other, null);
            }
        }
    }

    private static boolean isSuspendedItself(Entry table) {
        RefreshState.Suspension suspension = RefreshState.of(table).suspension();
        return suspension != null && !suspension.reason().startsWith("UPSTREAM");
    }

    private static void set(Context context, Entry table, RefreshState.@Nullable Suspension suspension) {
        Entry latest = context.latest(table);
        context.transaction().save(latest.with(RefreshState.of(latest).suspended(suspension)));
    }
}
