package dev.firn.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.sql.parse.Parser;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Query;
import dev.firn.sql.tree.Relation;
import dev.firn.sql.tree.Trees;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParserTest {
    @Test
    void keepsEachNameAtItsPlaceInTheScript() {
        Script.Piece piece = Script.split("select 1;\ncreate view v as\n\n\n  select amount\n  from silver.orders")
                .get(1);
        Query query = Parser.query(((Definition.View) ((Create) Parser.statement(piece)).definition()).query());

        assertThat(Trees.find(query, Relation.Table.class)).singleElement().satisfies(table -> {
            assertThat(table.name()).isEqualTo(Name.of("SILVER", "ORDERS"));
            assertThat(List.of(table.position().line(), table.position().column()))
                    .containsExactly(6, 8);
        });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select payload:id from t",
                "select * from t, lateral flatten(input => v)",
                "select * from a asof join b match_condition (a.t >= b.t)",
                "select * from a natural join b",
                "select * from t pivot (sum(v) for k in ('a'))",
                "select model!predict(x) from t",
                "insert all into a into b select 1",
                "create alert late if (exists (select 1)) then select 1",
                "create table t (id int autoincrement)",
                "alter table t set aggregation policy p"
            })
    void callsValidSqlThatItLacksUnsupported(String sql) {
        assertThatThrownBy(() -> Parser.statement(sql))
                .isInstanceOfSatisfying(
                        SqlSyntaxException.class,
                        failure -> assertThat(failure.isUnsupported()).isTrue());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "selct 1",
                "select 1 from",
                "select (1",
                "delete t",
                "create tabel t (id int)",
                "create table t (id numbr)",
                "create table t (id int,)",
                "create or replace table if not exists t (id int)",
                "create warehouse w auto_suspend = 1 auto_suspend = 2",
                "begin return 1 end"
            })
    void callsMistakesInvalid(String sql) {
        assertThatThrownBy(() -> Parser.statement(sql))
                .isInstanceOfSatisfying(
                        SqlSyntaxException.class,
                        failure -> assertThat(failure.isUnsupported()).isFalse());
    }

    @Test
    void refusesWhatIsPastItsLimits() {
        int over = Parser.MAX_NESTING + 1;
        Map<String, String> beyond = Map.of(
                "select " + "(".repeat(over) + "1" + ")".repeat(over), "nested over",
                "begin ".repeat(over) + "null;" + " end;".repeat(over), "nested over",
                "select 1" + " + 1".repeat(5_000), "chain of over",
                "select '" + "x".repeat(Parser.MAX_LENGTH) + "'", "characters");

        beyond.forEach((sql, limit) -> assertThatThrownBy(() -> Parser.statement(sql))
                .isInstanceOf(SqlSyntaxException.class)
                .hasMessageContaining(limit));
    }

    @Test
    void anyTextStaysTextOnceQuoted() {
        Random random = new Random(1);
        String alphabet = "'\"\\$;-/* \n.aZ0é\0";
        for (int round = 0; round < 500; round++) {
            String text = random.ints(1 + random.nextInt(8), 0, alphabet.length())
                    .mapToObj(index -> alphabet.substring(index, index + 1))
                    .collect(Collectors.joining());

            assertThat(Parser.expression(Quoting.literal(text), Position.START))
                    .isEqualTo(new Expression.Literal(DataType.Kind.TEXT, text));
            assertThat(Name.parse(Name.of(text, "SELECT").display()).parts()).containsExactly(text, "SELECT");
        }
    }
}
