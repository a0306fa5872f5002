package dev.firn.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.intake.ReadOptions;
import dev.firn.intake.ReadOptions.DateOrder;
import dev.firn.intake.ReadOptions.DecimalMark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProposalTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n       | 1;-2;NULL                       | whole
            n       | 01234;5                         | text
            n       | 1.125;2                         | decimal
            n       | 1;n/a                           | text
            n       | 20260131                        | whole
            n       | +4930123456                     | text
            n       | $5;$6.50                        | money
            n       | 0;1                             | whole
            n       | yes;No                          | boolean
            n       | 1.0000000000000000001           | text
            is_open | 0;1                             | boolean
            zip     | 90210                           | text
            amount  | 5;7                             | money
            amount  | 5.125                           | decimal
            amount  | 12345678901234567890.12         | decimal
            tax_id  | 7                               | whole
            day     | 20260131                        | date
            n       | 31.01.2026                      | date
            n       | 2026-01-31;2026-01-31T10:00:00Z | timestamp
            """)
    void aKindLosesNothingOfItsValues(String header, String values, String kind) {
        assertThat(KindGuess.of(header, List.of(values.split(";", -1)), DecimalMark.POINT)
                        .kind()
                        .word())
                .isEqualTo(kind);
    }

    @Test
    void awkwardHeadersGetNamesThatNeedNoQuotes() throws IOException {
        Proposal proposal =
                propose("id,Order,2nd Try,Größe (cm),名前,a b,a-b,source_row,note,Note Text\n1,x,x,x,x,x,x,x,x,x\n");

        assertThat(proposal.columns())
                .extracting(SampleColumn::name)
                .containsExactly(
                        "id",
                        "part_order",
                        "part_2nd_try",
                        "grosse_cm",
                        "column_5",
                        "a_b",
                        "a_b_2",
                        "part_source_row",
                        "note",
                        "note_text_2");
        assertThat(proposal.options().rules().mapping())
                .containsEntry("a b", "a_b")
                .doesNotContainKey("note");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            user_id,part_id;1,1;2,2                     | part_id
            user_id,serial_no;1,1;1,2                   | serial_no
            invoice_no,line;1,1;1,2;2,1                 | invoice_no,line
            name,size;a,1;b,1                           | name
            id,updated_at;1,2026-01-01;1,2026-01-02     | id
            """)
    void theKeyGoesByNamesAndUniqueness(String file, String key) throws IOException {
        assertThat(String.join(
                        ",",
                        propose(file.replace(';', '\n'))
                                .declaration("parts", false)
                                .key()))
                .isEqualTo(key);
    }

    @Test
    void anIdThatRepeatsIsRefusedEvenIfAnotherColumnIsUniqueByChance() {
        assertThatThrownBy(() -> propose("id,user_id\n1,5\n1,6\n"))
                .hasMessageContainingAll("not unique", "--version-column");
    }

    @Test
    void theSamplesConventionsAreKeptForLaterFiles() throws IOException {
        Proposal proposal = propose("id;fee;day\n1;1.234;31/01/2026\n2;2,50;01/02/2026\n");

        assertThat(proposal.options().decimal()).isEqualTo(DecimalMark.COMMA);
        assertThat(proposal.options().dateOrder()).isEqualTo(DateOrder.DMY);
        assertThat(proposal.columns().get(1).kind()).isEqualTo(ColumnKind.MONEY);
        assertThatThrownBy(() -> propose("id,day\n1,01/02/2026\n")).hasMessageContaining("--date-order");
    }

    @Test
    void anArrayIsLeftOutUnlessTheKeyGoesThroughIt() throws IOException {
        String json = "{\"id\":1,\"tags\":[\"a\"],\"items\":[{\"no\":1},{\"no\":2}]}\n";

        assertThat(propose(json).columns()).extracting(SampleColumn::name).containsExactly("id");
        assertThat(propose(json, "id,items.no").columns())
                .extracting(SampleColumn::cells)
                .containsExactly(List.of("1", "1"), List.of("1", "2"));
    }

    @Test
    void changeRecordsAreOrderedByTheirPositionAndNeverByTheirRowsOwnTime() throws IOException {
        FeedDeclaration dms = propose("Op,id,updated_at,is_deleted\nI,1,2026-01-01,no\nD,1,2026-01-01,no\n")
                .declaration("parts", false);
        FeedDeclaration flattened = propose("""
                        {"schema": {}, "payload": {"id": 1, "updated_at": "2026-01-01", "__lsn": 1, "__deleted": "false"}}
                        {"id": 1, "updated_at": "1970-01-01", "__lsn": 2, "__deleted": "true"}
                        """).declaration("parts", false);

        assertThat(dms.deciding()).containsExactly("id", "op");
        assertThat(dms.mode().deletionWord()).contains("D");
        assertThat(flattened.deciding()).containsExactly("id", "lsn", "deleted");
    }

    private Proposal propose(String text, String... key) throws IOException {
        Path sample = Files.writeString(folder.resolve(text.startsWith("{") ? "sample.json" : "sample.csv"), text);
        return new Proposal(
                new FeedRequest(
                        "parts",
                        sample,
                        List.of(key),
                        Optional.empty(),
                        Optional.empty(),
                        new FeedMode(false, false, false, Optional.empty()),
                        Optional.empty(),
                        List.of(),
                        Map.of(),
                        ReadOptions.DETECT),
                "parts",
                List.of());
    }
}
