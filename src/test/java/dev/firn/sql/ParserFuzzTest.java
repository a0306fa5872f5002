package dev.firn.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firn.sql.parse.Parser;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParserFuzzTest {
    @Test
    @Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void damagedSqlIsReadOrRefusedAndNeverCrashes() throws IOException {
        Mutations mutations = new Mutations(Long.getLong("firn.test.seed", 1), Mutations.statementsUnder(""));
        int refused = 0;
        int rounds = Integer.getInteger("firn.test.rounds", 5_000);
        for (int round = 0; round < rounds; round++) {
            String sql = mutations.next();
            Throwable failure = catchThrowable(() -> Script.split(sql).forEach(Parser::statement));
            if (failure != null) {
                assertThat(failure).as(sql).isInstanceOf(SqlSyntaxException.class);
                refused++;
            }
        }
        assertThat(refused).isStrictlyBetween(rounds / 10, rounds);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "f(", "case when ", "(select ", "iff(a, b, ", "cast(", "a in (", "not (", "(a + "})
    @Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aMistakeDeepInsideBracketsDoesNotHang(String opener) {
        String sql = "select " + opener.repeat(Parser.MAX_NESTING) + "1 1 1" + ")".repeat(Parser.MAX_NESTING);

        assertThatThrownBy(() -> Parser.statement(sql)).isInstanceOf(SqlSyntaxException.class);
    }
}
