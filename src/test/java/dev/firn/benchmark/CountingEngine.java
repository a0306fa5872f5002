package dev.firn.benchmark;

import dev.firn.local.api.Engine;
import dev.firn.local.api.Result;
import dev.firn.local.api.Session;
import dev.firn.local.engine.LocalEngine;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The local engine, counting what it is asked. */
final class CountingEngine implements Engine {
    private final AtomicInteger statements = new AtomicInteger();
    private final AtomicInteger logins = new AtomicInteger();
    private final AtomicInteger executed = new AtomicInteger();
    private final Engine engine;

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

    CountingEngine(Path state) {
        engine = LocalEngine.open(state, statement -> executed.incrementAndGet());
    }

    Count count(Runnable work) {
        List.of(statements, logins, executed).forEach(counter -> counter.set(0));
        work.run();
        return new Count(statements.get(), logins.get(), executed.get() - statements.get());
    }

    @Override
    public Session connect(Login login) {
        logins.incrementAndGet();
        Session session = engine.connect(login);
        return new Session() {
            @Override
            public Result run(String sql, List<?> binds) {
                statements.incrementAndGet();
                return session.run(sql, binds);
            }

            @Override
            public State state() {
                return session.state();
            }

            @Override
            public long id() {
                return session.id();
            }

            @Override
            public void cancel() {
                session.cancel();
            }

            @Override
            public void abortIfBlocking() {
                session.abortIfBlocking();
            }

            @Override
            public void close() {
                session.close();
            }
        };
    }

    @Override
    public void tick() {
        engine.tick();
    }

    @Override
    public void close() {
        engine.close();
    }
}
