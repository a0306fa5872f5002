package dev.firn.local.table;

import dev.firn.local.session.Context;
import dev.firn.local.store.Entry;
import dev.firn.local.store.Stored;
import java.time.Duration;
import java.time.Instant;

/**
 * When a consumer last caught up with a table's changes, from which follows when they are lost to it.
 *
 * @param closedSeconds how long the warehouse had been closed by then; time that it spends closed afterwards is free
 */
@Stored("freshness(at, closed_seconds)")
public record Freshness(Instant at, long closedSeconds) {
    public static Freshness now(Context context) {
        return new Freshness(context.now(), context.store().clock().closed().toSeconds());
    }

    // https://docs.snowflake.com/en/user-guide/streams-intro#data-retention-period-and-staleness
    public Instant staleAfter(Context context, Entry table) {
        long days = Math.max(
                context.inherited(table, "DATA_RETENTION_TIME_IN_DAYS", 1),
                context.inherited(table, "MAX_DATA_EXTENSION_TIME_IN_DAYS", 14));
        return after(context, Duration.ofDays(days));
    }

    /**
     * For a custom incremental table, which unlike a stream is not documented to extend its source's retention. The
     * hour of grace is for a target lag as long as the retention, which Snowflake meets by refreshing a little early.
     */
    public boolean isPastRetention(Context context, Entry table) {
        Duration retention = Duration.ofDays(Math.max(1, context.inherited(table, "DATA_RETENTION_TIME_IN_DAYS", 1)));
        return context.now().isAfter(after(context, retention.plusHours(1)));
    }

    private Instant after(Context context, Duration time) {
        return at.plusSeconds(context.store().clock().closed().toSeconds() - closedSeconds)
                .plus(time);
    }

    public boolean isStale(Context context, Entry table) {
        return context.now().isAfter(staleAfter(context, table));
    }
}
