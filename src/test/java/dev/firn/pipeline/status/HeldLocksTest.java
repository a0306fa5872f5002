package dev.firn.pipeline.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.deploy.Deployed;
import dev.firn.project.Environment;
import dev.firn.warehouse.Locks;
import dev.firn.warehouse.Warehouse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeldLocksTest {
    @TempDir
    Path project;

    @Test
    void aLockThatLastsIsAProblemWhoseRemedyEndsIt() {
        Environment environment = Deployed.copyInto(project);
        try (Warehouse holder = Warehouse.connect(environment);
                Warehouse operator = Warehouse.connect(environment.asRole("FIRN_LOCAL_OPERATOR"))) {
            holder.execute("begin");
            holder.execute("update ops.silver_state set revision = revision");
            Instant locked = holder.now();
            assertThat(problems(operator, environment, locked.minusSeconds(1))).isEmpty();

            Problem problem =
                    problems(operator, environment, locked.plusSeconds(180)).get(0);

            assertThat(problem.id() + " " + problem.subject()).isEqualTo("table-locked FIRN.OPS.SILVER_STATE");
            assertThat(problem.cause()).contains("of user FIRN in session", "3 minutes ago");
            operator.execute("alter session set lock_timeout = 0");
            assertThatThrownBy(() -> Locks.giveUpIfHeldSince(operator, locked)).hasMessageContaining(problem.remedy());
            operator.execute(problem.remedy().split("'", -1)[1]);
            assertThat(problems(operator, environment, locked.plusSeconds(180))).isEmpty();
        }
    }

    private static List<Problem> problems(Warehouse warehouse, Environment environment, Instant now) {
        Inspection inspection = new Inspection(warehouse, environment, now, new ArrayList<>());
        HeldLocks.inspect(inspection);
        return inspection.problems();
    }
}
