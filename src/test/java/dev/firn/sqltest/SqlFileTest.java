package dev.firn.sqltest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.firn.warehouse.Row;
import dev.firn.warehouse.Rows;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlFileTest {
    private static final String HEAD = "# evidence: project rule\n\n";

    @Test
    void aBlankLineEndsARecordAndEachKnowsItsLine() {
        SqlFile file = SqlFile.parse("a.sqltest", HEAD + """
                stage @inbox/a.csv
                id
                <blank>
                #1

                # A remark.
                error 002003
                select 1
                from nowhere
                ----
                does not exist
                """);

        assertThat(file.steps())
                .extracting(TestRecord::place, TestRecord::argument, TestRecord::fileText, TestRecord::expected)
                .containsExactly(
                        tuple("a.sqltest:3", "@inbox/a.csv", "id\n\n#1\n", List.of()),
                        tuple("a.sqltest:9", "002003", "select 1\nfrom nowhere\n", List.of("does not exist")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            '# only a remark'         | has no records
            qeury/select 1/----/a     | a.sqltest:3: unknown record 'qeury'
            query/select 1            | needs ----
            error 1/select 1/----     | needs ----
            statement/select 1/----/a | takes no ----
            statement                 | the record is empty
            migrate/statement         | a blank line must follow
            """)
    void aMistakeInTheFileFailsIt(String lines, String message) {
        assertThatThrownBy(() -> SqlFile.parse("a.sqltest", HEAD + lines.replace('/', '\n')))
                .hasMessageContaining(message);
    }

    @Test
    void aFileMustNameItsEvidence() {
        assertThatThrownBy(() -> new EngineFile("a.sqltest", "migrate\n")).hasMessageContaining("# evidence:");
    }

    @Test
    void aFileThatMovesTheClockIsLocalAndGetsItsOwnEngine() {
        EngineFile clock = new EngineFile("a", HEAD + "statement\ncall system$advance_clock(60)");
        EngineFile plain = new EngineFile("b", HEAD + "statement\ncreate table t (n int)");

        assertThat(clock.isLocalOnly() && clock.reachesBeyondItsDatabase()).isTrue();
        assertThat(plain.isLocalOnly() || plain.reachesBeyondItsDatabase()).isFalse();
    }

    @Test
    void cellsAreSpeltInOneWay() {
        Rows result =
                oneRow(null, "NULL", "", " a|b", "it's", new BigDecimal("1.50"), LocalDateTime.of(2026, 3, 2, 10, 0));

        assertThat(Grid.of(result))
                .isEqualTo(Grid.parse(List.of(
                        "a | b | c | d | e | f | g",
                        "NULL  | 'NULL' | '' | ' a|b' | it's | 1.50 | 2026-03-02 10:00:00")));
    }

    @Test
    void aDifferenceInScaleFailsWithBothRows() {
        Grid found = Grid.of(oneRow(new BigDecimal("1.50")));

        assertThatThrownBy(() -> found.requireEqualTo(Grid.parse(List.of("a", "1.5"))))
                .hasMessageEndingWith("  a\n- 1.5\n+ 1.50");
    }

    @Test
    void aShowComparesOnlyTheColumnsNamed() {
        assertThat(Grid.select(oneRow("x", "y", "z"), List.of("c", "a")).rows()).containsExactly("z | x");
        assertThatThrownBy(() -> Grid.select(oneRow("x"), List.of("owner"))).hasMessageContaining("[owner]");
    }

    private static Rows oneRow(Object... values) {
        List<String> labels = List.of("A", "B", "C", "D", "E", "F", "G").subList(0, values.length);
        return new Rows(labels, List.of(new Row(labels, Arrays.asList(values))));
    }
}
