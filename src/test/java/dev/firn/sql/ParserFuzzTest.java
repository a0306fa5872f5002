package dev.firn.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.sql.parse.Parser;
import dev.firn.sql.tree.Statement;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ParserFuzzTest {
    private static final long SEED = Long.getLong("firn.test.seed", 1);
    private static final int ROUNDS = Integer.getInteger("firn.test.rounds", 10_000);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void damagedSqlIsRefusedOrElseReadAsATreeThatSurvivesPrinting(boolean wholeGrammar) throws IOException {
        List<String> seeds = wholeGrammar ? Mutations.grammar() : Mutations.statementsUnder("");
        Mutations mutations = new Mutations(SEED, seeds);
        int read = 0;
        for (int round = 0; round < ROUNDS; round++) {
            String sql = mutations.next();
            Statement statement;
            try {
                Script.split(sql);
                statement = Parser.statement(sql);
            } catch (SqlSyntaxException refused) {
                continue;
            } catch (RuntimeException crash) {
                throw new AssertionError(sql, crash);
            }
            if (Printer.prints(statement)) {
                survivesPrinting(sql, statement);
                read++;
            }
        }
        assertThat(read).isStrictlyBetween(ROUNDS / 50, ROUNDS / 2);
    }

    @Test
    void theWholeGrammarIsReadAndSurvivesPrinting() throws IOException {
        Mutations.grammar().forEach(sql -> survivesPrinting(sql, Parser.statement(sql)));
    }

    @Test
    void anyCharactersAreRefusedOrCutIntoTokensThatLeaveOutOnlySpace() {
        List<String> pieces = List.of("' \" $ \\ / * - > : @ . e 1 x u _ é \n \r \t \0 \uD83D file://".split(" ", -1));
        Random random = new Random(SEED);
        int cut = 0;
        for (int round = 0; round < ROUNDS; round++) {
            String text = random.ints(random.nextInt(12), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            try {
                int end = 0;
                for (Token token : Lexer.tokens(text)) {
                    assertThat(text.substring(end, token.position().offset())).isBlank();
                    assertThat(text.substring(token.position().offset())).startsWith(token.text());
                    end = token.endOffset();
                }
                assertThat(end).isEqualTo(text.length());
                cut++;
            } catch (SqlSyntaxException refused) {
                assertThat(refused).hasMessageContaining("never closed");
            }
        }
        assertThat(cut).isStrictlyBetween(ROUNDS / 4, ROUNDS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(",
                "f(",
                "case when ",
                "(select ",
                "cast(",
                "a in (",
                "not ",
                "- ",
                "[",
                "{'a': ",
                "a[",
                "f(x -> ",
                "a.b:",
                "a::int + ",
                "1 union select ",
                "* from t, (select ",
                "1 from t join u on 1 = 1 union select ",
                "(with a as (select ",
                "(((select 1) + ",
                "* replace * replace ",
                "f(* rename ",
                "a, ",
                "identifier(",
                "table(f("
            })
    void whatRepeatsWithoutEndIsRefusedWithoutAHangOrAnOverflow(String opener) {
        for (int times : List.of(Parser.MAX_NESTING, 20_000)) {
            assertThatThrownBy(() -> Parser.statement("select " + opener.repeat(times) + "1 1 1" + ")".repeat(times)))
                    .isInstanceOf(SqlSyntaxException.class);
        }
    }

    @Test
    void aTreeCannotGrowFarBeyondItsText() {
        String doubling = "select " + "case ".repeat(30) + "a" + " when 1 then 1 when 2 then 2 end".repeat(30);
        String tall = "select " + "(".repeat(30) + "1" + (" + 1".repeat(200) + ")").repeat(30);

        assertThatThrownBy(() -> Parser.statement(doubling)).hasMessageContaining("this large");
        assertThatThrownBy(() -> Parser.statement(tall)).hasMessageContaining("chain of over");
    }

    private static void survivesPrinting(String sql, Statement statement) {
        String printed = Printer.print(statement);
        try {
            assertThat(Printer.shape(Parser.statement(printed)))
                    .as(sql + "\n" + printed)
                    .isEqualTo(Printer.shape(statement));
        } catch (SqlSyntaxException refused) {
            throw new AssertionError(sql + "\n" + printed, refused);
        }
    }
}
