package dev.firn.local.engine;

import static dev.firn.local.engine.Engines.connect;
import static dev.firn.local.engine.Engines.rows;
import static dev.firn.local.engine.Engines.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.local.api.Engine;
import dev.firn.local.api.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StreamPropertyTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void eachStreamIsTheDifferenceBetweenTheTableAtItsOffsetAndNow(long seed, @TempDir Path folder) {
        Random random = new Random(seed);
        Map<Integer, Integer> table = new HashMap<>();
        List<Map<Integer, Integer>> atOffset = new ArrayList<>(List.of(Map.of(), Map.of()));
        try (Engine engine = LocalEngine.open(folder);
                Session session = connect(engine)) {
            run(
                    session,
                    "create table t (id int, v int); create table sink (id int); create stream s0 on table t; create stream s1 on table t");
            for (int id = 0; id < 40; id++) {
                int group = random.nextInt(3);
                int value = random.nextInt(3);
                int stream = random.nextInt(2);
                switch (random.nextInt(7)) {
                    case 0, 1, 2 -> {
                        session.run("insert into t values (?, ?)", List.of(id, value));
                        table.put(id, value);
                    }
                    case 3, 4 -> {
                        session.run("update t set v = ? where id % 3 = ?", List.of(value, group));
                        table.replaceAll((key, old) -> key % 3 == group ? value : old);
                    }
                    case 5 -> {
                        session.run("delete from t where id % 3 = ? and v = ?", List.of(group, value));
                        table.entrySet().removeIf(row -> row.getKey() % 3 == group && row.getValue() == value);
                    }
                    default -> {
                        session.run("insert into sink select id from s" + stream);
                        atOffset.set(stream, Map.copyOf(table));
                    }
                }

                assertThat(rows(session, "select id, v, metadata$action, metadata$isupdate from s" + stream))
                        .containsExactlyInAnyOrderElementsOf(Stream.concat(
                                        onlyIn(atOffset.get(stream), table, "DELETE"),
                                        onlyIn(table, atOffset.get(stream), "INSERT"))
                                .toList());
            }
        }
    }

    private static Stream<String> onlyIn(Map<Integer, Integer> these, Map<Integer, Integer> those, String action) {
        return these.entrySet().stream()
                .filter(row -> !row.getValue().equals(those.get(row.getKey())))
                .map(row -> row.getKey() + " " + row.getValue() + " " + action + " " + those.containsKey(row.getKey()));
    }
}
