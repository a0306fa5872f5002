package dev.firn.local.alert;

import dev.firn.local.store.Entry;
import dev.firn.local.store.Stored;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Where an alert's schedule stands.
 *
 * @param next when it is evaluated next; null while it is suspended
 * @param succeeded the scheduled time of its last evaluation that did not fail
 * @param failures evaluations that have failed in a row
 */
@Stored("alert_state(next, succeeded, failures)")
record AlertState(@Nullable Instant next, @Nullable Instant succeeded, int failures) {
    static final AlertState NEW = new AlertState(null, null, 0);

    static AlertState of(Entry alert) {
        return alert.get(AlertState.class);
    }

    AlertState due(@Nullable Instant time) {
        return new AlertState(time, succeeded, failures);
    }
}
