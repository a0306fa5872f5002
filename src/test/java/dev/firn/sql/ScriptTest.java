package dev.firn.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "select ';' as a, \"b;\", $$;$$ /* ; */ -- ;\n from t",
                "select 'it''s \\'; fine'",
                "begin",
                "begin\ntransaction",
                "put file:///tmp/a.csv @stage/in",
                "list @stage/*",
                "copy into @stage/end/case/ from t",
                "select case when a then 1 end from t",
                "drop alert if exists a",
                "declare n int default 3; begin n := case when n > 1 then 1 else 0 end; return n; end",
                "create task t as begin begin delete from a; exception when other then null; end; if (1 = 1) then null; end if; end",
                "create task t as begin begin transaction; while (false) do delete from a; end while; commit; end",
                "begin case n when 1 then null; end case; for i in 1 to 2 do begin null; end; end for; end"
            })
    void endsAStatementOnlyAtItsOwnSemicolon(String statement) {
        assertThat(Script.split(statement + ";\nselect 2;"))
                .extracting(Script.Piece::text)
                .containsExactly(statement, "select 2");
    }

    @Test
    void placesStatementsAfterAByteOrderMarkAndAnyLineEnds() {
        List<Script.Piece> pieces = Script.split("\uFEFFselect 1;\r\n\r  select 2;;\n-- the end\n");

        assertThat(pieces)
                .extracting(piece ->
                        piece.position().line() + ":" + piece.position().column())
                .containsExactly("1:1", "3:3");
    }

    @Test
    void givesADirectiveToTheStatementAfterIt() {
        List<Script.Piece> pieces =
                Script.split("select 1;\n-- firn:snowflake-only needs a real account\nselect 2;\nselect 3");

        assertThat(pieces)
                .extracting(Script.Piece::snowflakeOnly)
                .containsExactly(Optional.empty(), Optional.of("needs a real account"), Optional.empty());
    }

    @Test
    void saysWhereAnUnclosedStringBegins() {
        assertThatThrownBy(() -> Script.split("select 1;\nselect 'oops"))
                .isInstanceOfSatisfying(
                        SqlSyntaxException.class,
                        failure -> assertThat(failure.position()).isEqualTo(new Position(17, 2, 8)))
                .hasMessageContaining("never closed");
    }
}
