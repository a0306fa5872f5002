package dev.firn.local.server;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Session;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which request a session is running, so that a cancellation meets that one and not the next. */
final class Requests {
    private static final long REPEAT_MILLIS = 20;

    private final Session session;

    /** A cancellation can overtake its request, which may also be queued behind another. */
    private final Set<String> cancelled = new HashSet<>();

    private @Nullable String current;
    private boolean closed;

    Requests(Session session) {
        this.session = session;
    }

    synchronized void begin(String request) {
        if (closed || cancelled.remove(request)) {
            throw EngineException.cancelled();
        }
        current = request;
    }

    synchronized void end() {
        cancelled.remove(current);
        current = null;
        notifyAll();
    }

    /** Again and again, since the request may be between two of its statements. */
    synchronized void cancel(String request) {
        cancelled.add(request);
        try {
            while (request.equals(current)) {
                session.cancel();
                wait(REPEAT_MILLIS);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** And refuses every later one. */
    synchronized void cancelAll() {
        closed = true;
        if (current != null) {
            cancel(current);
        }
    }
}
