package dev.firn.review.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.review.ScratchRepository;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArrangementTest {
    @Test
    void aGrantToARoleThatTheDeployerCannotSeeIsADifference(@TempDir Path project, @TempDir Path state) {
        try (Sandbox sandbox = new Sandbox(ScratchRepository.ofShipped(project).environment(), state)) {
            sandbox.warehouse().execute("create table ops.secrets (n int)");
            Arrangement before = Arrangement.of(sandbox, sandbox.environment());

            sandbox.warehouse().execute("grant select on table ops.secrets to role firn_local_reader");

            assertThat(Arrangement.of(sandbox, sandbox.environment()).differencesFrom(before))
                    .extracting(Difference::what)
                    .containsExactly("firn_local_reader gains select on table ops.secrets.");
        }
    }
}
