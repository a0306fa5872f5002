package dev.firn.local.session;

import java.time.Instant;
import java.util.Optional;

/** Work that falls due with the clock. */
public interface Schedule {
    /** When {@link #fire} next has something to do. */
    Optional<Instant> nextDue(Context context);

    /** Does all that is due by now, and moves its next time on. */
    void fire(Context context);
}
