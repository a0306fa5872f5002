package dev.firn.local.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firn.local.api.Engine;
import dev.firn.local.api.EngineException;
import dev.firn.local.api.Session;
import dev.firn.sql.Mutations;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EngineFuzzTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "queries",
                "numbers",
                "dates",
                "text",
                "tables",
                "merge",
                "routines",
                "streams",
                "tasks",
                "dynamic"
            })
    @Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void damagedStatementsFailWithAnEngineErrorOrRun(String feature, @TempDir Path folder) throws IOException {
        List<String> statements = Mutations.statementsUnder(feature).stream()
                .filter(sql -> !sql.contains("advance_clock"))
                .toList();
        Mutations mutations = new Mutations(Long.getLong("firn.test.seed", 1), statements);
        try (Engine engine = LocalEngine.open(folder);
                Session session = Engines.connect(engine)) {
            Stream.concat(
                            statements.stream(),
                            Stream.generate(mutations::next).limit(Integer.getInteger("firn.test.rounds", 300)))
                    .forEach(sql -> {
                        Throwable failure = catchThrowable(() -> session.run(sql));
                        if (failure != null) {
                            assertThat(failure).as(sql).isInstanceOf(EngineException.class);
                        }
                    });

            assertThat(Engines.rows(session, "select 1")).containsExactly("1");
        }
    }
}
