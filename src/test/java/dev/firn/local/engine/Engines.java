package dev.firn.local.engine;

import dev.firn.local.api.Engine;
import dev.firn.local.api.Session;
import dev.firn.sql.Script;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Sessions straight on the engine, with no driver in between. */
final class Engines {
    private Engines() {}

    static Session connect(Engine engine) {
        return engine.connect(
                new Engine.Login("tester", null, "db", null, "test_wh", true, null, Map.of("TIMEZONE", "UTC")));
    }

    static void run(Session session, String script) {
        Script.split(script).forEach(piece -> session.run(piece.text()));
    }

    /** Each row as its cells with spaces between. */
    static List<String> rows(Session session, String query) {
        return session.run(query).rows().stream()
                .map(row -> row.stream().map(String::valueOf).collect(Collectors.joining(" ")))
                .toList();
    }
}
