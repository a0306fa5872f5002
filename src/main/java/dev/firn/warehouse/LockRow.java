package dev.firn.warehouse;

import dev.firn.sql.Name;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The one row of {@code deploy_lock}: who is deploying, and what earlier deploys left for the next.
 *
 * @param unfinishedSince when a deploy began that has not restored everything; also set while one is at work
 * @param memory what deploys remember between them, as JSON that only they read
 */
public record LockRow(Optional<Holder> holder, Optional<Instant> unfinishedSince, Optional<String> memory) {
    /**
     * Who took the lock and has not given it back.
     *
     * @param expired whether the lease has run out, which means that the holder is dead
     */
    public record Holder(String token, String description, Instant since, Instant expiresAt, boolean expired) {}

    /** The table's name, given the schema of Flyway's history. */
    public static Name table(Name schema) {
        return schema.child("DEPLOY_LOCK");
    }

    /** Empty before the first deploy. */
    public static Optional<LockRow> read(Warehouse warehouse, Name schema) {
        List<Row> rows = warehouse.queryIfExists("""
                select token, holder, acquired_at, expires_at, expires_at < sysdate() as is_expired,
                    unfinished_since, memory
                from %s\
                """.formatted(table(schema).sql()));
        return rows.stream()
                .findFirst()
                .map(row -> new LockRow(
                        row.optionalText("token")
                                .map(token -> new Holder(
                                        token,
                                        row.text("holder"),
                                        row.instant("acquired_at"),
                                        row.instant("expires_at"),
                                        row.isTrue("is_expired"))),
                        row.optionalInstant("unfinished_since"),
                        row.optionalText("memory")));
    }
}
