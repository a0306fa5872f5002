package dev.firn.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.sql.Name;
import dev.firn.warehouse.Tasks.Run;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Histories that Snowflake documents and the local engine does not produce. Each is newest first. */
class GraphRunTest {
    private static final Instant REQUEST = Instant.parse("2026-03-02T10:00:00Z");

    @Test
    void cancelledFutureRunAndLaterScheduledOnesAreNotOurs() {
        Run ours = run(1, "SUCCEEDED", "ours", true);
        assertThat(own(run(240, "CANCELLED", "replaced", false), run(9, "SKIPPED", "next", false), ours))
                .contains(ours);
    }

    @Test
    void runThatEndsWhileOursWaitsIsNotOurs() {
        assertThat(own(
                        run(2, "SCHEDULED", "ours", true),
                        run(1, "SUCCEEDED", "tick", false),
                        run(-5, "SUCCEEDED", "other", true)))
                .isEmpty();
    }

    @Test
    void lastRetryOfOurPassCounts() {
        Run retry = run(5, "SUCCEEDED", "ours", false);
        assertThat(own(retry, run(1, "FAILED", "ours", true))).contains(retry);
    }

    @Test
    void requestThatReplacedOursStandsInForIt() {
        Run calledOff = run(1, "CANCELLED", "ours", true);
        Run later = run(2, "SUCCEEDED", "theirs", true);
        assertThat(own(later, calledOff)).contains(later);
        assertThat(own(calledOff)).contains(calledOff);
    }

    private static Optional<Run> own(Run... history) {
        return GraphRun.ownRun(List.of(history), REQUEST);
    }

    private static Run run(int second, String state, String pass, boolean requested) {
        Optional<Instant> at = Optional.of(REQUEST.plusSeconds(second));
        return new Run(
                Name.of("OPS", "ROOT"),
                state,
                at.get(),
                at.filter(time -> !state.matches("SCHEDULED|CANCELLED|SKIPPED")),
                at.filter(time -> !state.equals("SCHEDULED")),
                Optional.empty(),
                Optional.empty(),
                Optional.of(pass),
                requested);
    }
}
