package dev.firn.benchmark;

import dev.firn.local.session.Features;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Counts what the local engine is asked. */
final class StatementCounter implements Features.Observer {
    private final AtomicInteger statements = new AtomicInteger();
    private final AtomicInteger logins = new AtomicInteger();
    private final AtomicInteger executed = new AtomicInteger();

    /**
     * What some work took.
     *
     * @param statements those that clients sent
     * @param inside those that tasks and procedures ran
     */
    record Count(int statements, int logins, int inside) {
        @Override
        public String toString() {
            return Report.format("%,d statements, %d login%s", statements, logins, logins == 1 ? "" : "s");
        }
    }

    Count count(Runnable work) {
        List.of(statements, logins, executed).forEach(counter -> counter.set(0));
        work.run();
        return new Count(statements.get(), logins.get(), executed.get() - statements.get());
    }

    void signedIn() {
        logins.incrementAndGet();
    }

    @Override
    public void sent() {
        statements.incrementAndGet();
    }

    @Override
    public void runs() {
        executed.incrementAndGet();
    }
}
