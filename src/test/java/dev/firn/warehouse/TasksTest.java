package dev.firn.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.sql.Name;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The shapes of SHOW TASKS that Snowflake documents and the local engine does not produce. */
class TasksTest {
    @Test
    void readsQuotedParentsWithDotsFromPrettyJson() {
        Task task = shown("[\n  \"DB.S.\\\"my.root\\\"\",\n  \"DB.S.B\"\n]", "{\"Predecessors\":[]}");

        assertThat(task.parents()).containsExactly(Name.of("S", "my.root"), Name.of("S", "B"));
        assertThat(task.schedule()).isEmpty();
    }

    @Test
    void finalizerHasNoParentsAndIsNoRoot() {
        Task task = shown("[]", "{\"Predecessors\":[],\"FinalizedRootTask\":\"DB.S.R\"}");

        assertThat(task.finalizes()).contains(Name.of("S", "R"));
        assertThat(task.isRoot()).isFalse();
    }

    @Test
    void recognisesMembersOfAGraphObject() {
        assertThat(shown("[]", "{\"TaskGraph\":\"DB.S.G\"}").inGraphObject()).isTrue();
        assertThat(shown("[]", "{\"FinalizedGraph\":\"DB.S.G\"}").inGraphObject())
                .isTrue();
        assertThat(shown("[]", "{\"FinalizerTask\":\"DB.S.F\"}").inGraphObject())
                .isFalse();
    }

    private static Task shown(String predecessors, String relations) {
        return Tasks.task(new Row(
                List.of(
                        "name",
                        "schema_name",
                        "id",
                        "state",
                        "schedule",
                        "condition",
                        "predecessors",
                        "task_relations"),
                Arrays.asList("T", "S", "1", "started", "null", null, predecessors, relations)));
    }
}
