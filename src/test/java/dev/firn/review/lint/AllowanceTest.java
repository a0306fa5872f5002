package dev.firn.review.lint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.review.model.Change;
import dev.firn.review.model.Checkout;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllowanceTest {
    private static final String DROP = "drop table core.notes;\n";
    private static final String TWO_MERGES = """
            create or replace procedure ops.drain() returns int as $$
            begin
                begin transaction;
                merge into core.log as log using raw.events_stream as events on log.id = events.id
                when not matched then insert (id) values (events.id);
                -- firn:allow merge-without-dedup Each id is sent once.
                merge into core.notes as notes using raw.events_stream as events on notes.id = events.id
                when not matched then insert (id) values (events.id);
                commit;
            end;
            $$;
            """;

    @Test
    void acceptsTheFindingOfTheNextStatementAndNoOther() {
        LintReport report =
                Sources.lint(Map.of("V2", "-- firn:allow table-dropped Never used.\n" + DROP + "drop table core.log;"));

        assertThat(report.accepted()).singleElement().satisfies(finding -> {
            assertThat(finding.line()).isEqualTo(2);
            assertThat(finding.acceptedBecause()).contains("Never used.");
        });
        assertThat(report.findings()).extracting(Finding::place).containsExactly("V2.sql:3");
    }

    @Test
    void insideABodyItAcceptsTheStatementBelowIt() {
        LintReport report = Sources.lint(Map.of("R1", TWO_MERGES));

        assertThat(report.accepted()).extracting(Finding::line).containsExactly(7);
        assertThat(report.findings()).extracting(Finding::line).containsExactly(4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -- firn:allow table-dropped                 | gives no reason
            -- firn:allow tables-dropped Never used.    | no rule called 'tables-dropped'
            -- firn:allow                               | no rule called ''
            -- firn:allow pipe-replaced Never used.     | no pipe-replaced finding
            """)
    void aFaultyOneIsAnErrorAndAcceptsNothing(String comment, String message) {
        LintReport report = Sources.lint(Map.of("V2", comment + "\n" + DROP));

        assertThat(report.findings()).extracting(Finding::rule).containsExactly("invalid-allowance", "table-dropped");
        assertThat(report.findings().get(0).what()).contains(message);
    }

    @Test
    void oneWithNoStatementBelowItIsUnused() {
        LintReport report = Sources.lint(Map.of("V2", "select 1;\n-- firn:allow table-dropped Never used."));

        assertThat(report.findings()).extracting(Finding::rule).containsExactly("invalid-allowance");
    }

    @Test
    void oneThatWasNeededAgainstItsBaseDoesNotFailTheFrozenFileLater() {
        Map<String, String> base = Map.of("R1", "create or alter table mart.manual (id int);");
        Map<String, String> head = Map.of(
                "R1",
                "-- Retired.",
                "V2",
                "-- firn:allow table-dropped Never used.\ndrop table if exists mart.manual;");

        assertThat(Sources.lint(base, head).accepted()).hasSize(1);
        assertThat(Sources.lint(head).findings()).isEmpty();
    }

    @Test
    void oneThatOnlyTheDeployCanJudgeIsNotUnused() {
        Map<String, String> head = Map.of("V2", """
                -- firn:allow table-dropped Built by hand.
                create or replace table core.by_hand (id int);
                -- firn:allow sequence-replaced Built by hand.
                drop sequence if exists core.ids;
                -- firn:allow table-dropped Built by hand.
                create table core.brand_new (id int);
                """);

        assertThat(Sources.lint(Map.of(), head).findings())
                .extracting(Finding::place)
                .containsExactly("V2.sql:5");
    }

    @Test
    void aFindingInAFrozenFileCanBeAcceptedWhereTheChangeIs() {
        String task = "create task ops.drain schedule = '5 minutes' as call ops.drain();";
        String procedure = "create or replace procedure ops.drain() returns int as $$ begin %s; end; $$;";
        String reading = procedure.formatted("insert into core.log (id) select id from raw.events_stream");
        Map<String, String> base = Map.of("V2", task, "R1", procedure.formatted("return 1"));

        assertThat(Sources.lint(base, Map.of("V2", task, "R1", reading)).findings())
                .extracting(Finding::place)
                .containsExactly("V2.sql:1");
        assertThat(Sources.lint(
                                base,
                                Map.of(
                                        "V2",
                                        task,
                                        "R1",
                                        "-- firn:allow stream-task-without-when Never idle.\n" + reading))
                        .findings())
                .isEmpty();
    }

    @Test
    void aReleasedFileThatFailedCanBeCorrectedOnPurpose() {
        String corrected = "-- firn:allow released-migration-changed It failed everywhere.\nselect 2;";

        assertThat(Sources.lint(Map.of("V2", "select 1 / 0;"), Map.of("V2", corrected))
                        .passed())
                .isTrue();
        assertThat(Sources.lint(Map.of("V2", corrected)).passed()).isTrue();
    }

    @Test
    void aLossIsAnErrorInReleasedHistoryAsInAChange() {
        Checkout head = Sources.checkout(Map.of("V2", "delete from core.notes where id < 0;"));

        assertThat(Linter.lint(head).text()).contains("error [rows-deleted]");
        assertThat(Linter.lint(Change.between(Sources.checkout(Map.of()), head, List.of()))
                        .text())
                .contains("error [rows-deleted]");
    }

    @Test
    void oneForTheRehearsalIsLeftToIt() {
        assertThat(Sources.lint(Map.of("V2", "-- firn:allow unchecked Tried by hand.\nselect 1;"))
                        .findings())
                .isEmpty();
        assertThat(Sources.lint(Map.of("V2", "-- firn:allow unchecked\nselect 1;"))
                        .text())
                .contains("gives no reason");
    }
}
