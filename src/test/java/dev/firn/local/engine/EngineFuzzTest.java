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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EngineFuzzTest {
    private static final long SEED = Long.getLong("firn.test.seed", 1);
    private static final int ROUNDS = Integer.getInteger("firn.test.rounds", 300);
    private static final int SYNTAX_ERROR = 1003;

    @Test
    void noValidQueryWithinTheModelIsRefused(@TempDir Path folder) {
        ValidQueries queries = new ValidQueries(SEED);
        try (Engine engine = LocalEngine.open(folder);
                Session session = Engines.connect(engine)) {
            Engines.run(session, ValidQueries.TABLE);
            Stream.generate(queries::next)
                    .limit(ROUNDS / 2)
                    .forEach(sql -> assertThat(catchThrowable(() -> session.run(sql)))
                            .as(sql)
                            .isNull());
        }
    }

    @Test
    void noValidSyntaxIsCalledASyntaxError(@TempDir Path folder) throws IOException {
        try (Engine engine = LocalEngine.open(folder);
                Session session = Engines.connect(engine)) {
            Engines.run(session, "create table t (id int, a int, n int, s varchar); create table u like t");
            for (String sql : Mutations.grammar()) {
                if (catchThrowable(() -> session.run(sql)) instanceof RuntimeException failure) {
                    assertThat(failure)
                            .as(sql)
                            .isInstanceOfSatisfying(
                                    EngineException.class,
                                    refusal -> assertThat(refusal.code()).isNotEqualTo(SYNTAX_ERROR));
                }
            }
        }
    }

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
        Mutations mutations = new Mutations(SEED, statements);
        try (Engine engine = LocalEngine.open(folder);
                Session session = Engines.connect(engine)) {
            Stream.concat(statements.stream(), Stream.generate(mutations::next).limit(ROUNDS))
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
