package dev.firn.local.stage;

import dev.firn.local.session.Context;
import dev.firn.local.store.AccountClock;
import dev.firn.local.store.Event;
import dev.firn.local.store.Stored;
import java.time.Duration;
import java.time.Instant;

/** Files are dated by the machine, but the account's clock may have been advanced since. This relates the two. */
final class FileTimes {
    private static final long ACCOUNT = 0;

    private volatile Duration noted = Duration.ZERO;

    /** From that time of the machine on, the account was so far ahead. */
    @Stored("clock_move(since_micros, ahead)")
    record ClockMove(long sinceMicros, Duration ahead) {}

    static Instant onAccountClock(Context context, Instant written) {
        Duration ahead = Duration.ZERO;
        if (!context.store().clock().advanced().isZero()) {
            for (ClockMove move : context.history().of(ClockMove.class, ACCOUNT, null)) {
                ahead = move.sinceMicros() <= AccountClock.micros(written) ? move.ahead() : ahead;
            }
        }
        return written.plus(ahead);
    }

    void noteMove(Context context) {
        Duration ahead = context.store().clock().advanced();
        if (!ahead.equals(noted)) {
            ClockMove move = new ClockMove(AccountClock.micros(Instant.now()), ahead);
            context.transaction().record(new Event(ACCOUNT, "", LoadHistory.NEVER, move));
            noted = ahead;
        }
    }
}
