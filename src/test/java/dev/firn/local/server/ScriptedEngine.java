package dev.firn.local.server;

import dev.firn.local.api.Engine;
import dev.firn.local.api.Result;
import dev.firn.local.api.Session;
import java.time.ZoneId;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;

/** Answers as a test tells it to, so that the wire can be given values and failures at will. */
final class ScriptedEngine implements Engine {
    final AtomicInteger openSessions = new AtomicInteger();
    volatile BiFunction<String, List<?>, Result> answer = (sql, binds) -> Result.status(Result.Kind.DDL, sql);

    @Override
    public Session connect(Login login) {
        openSessions.incrementAndGet();
        return new Session() {
            @Override
            public Result run(String sql, List<?> binds) {
                return answer.apply(sql, binds);
            }

            @Override
            public State state() {
                return new State(
                        "R",
                        login.database(),
                        login.schema(),
                        login.warehouse(),
                        ZoneId.of("UTC"),
                        true,
                        1,
                        UUID.randomUUID().toString());
            }

            @Override
            public long id() {
                return 1;
            }

            @Override
            public void cancel() {}

            @Override
            public void abortIfBlocking() {}

            @Override
            public void afterClose(Runnable work) {
                throw new UnsupportedOperationException("Only the local driver asks for this");
            }

            @Override
            public void close() {
                openSessions.decrementAndGet();
            }
        };
    }

    @Override
    public void tick() {}

    @Override
    public void close() {}
}
