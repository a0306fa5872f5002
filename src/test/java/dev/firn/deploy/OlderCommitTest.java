package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.review.ScratchRepository;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OlderCommitTest extends SiteTest {
    private ScratchRepository repository;
    private String first = "";

    @BeforeEach
    void deployTwoCommits() throws IOException {
        repository = new ScratchRepository(folder).write(".gitignore", ".firn\n");
        repository.git("init", "--initial-branch=main");
        first = commit(1);
        succeeds("migrate");
        commit(2);
        commit(3);
        succeeds("migrate");
    }

    @Test
    void anAncestorIsRefusedUnlessItIsNamed() throws IOException {
        repository.git("checkout", "HEAD~1");
        assertThat(stops("migrate")).contains("[checkout-behind]", "R__view.sql", "GO_BACK_TO=");
        set("go_back_to", first.substring(0, 7));
        stops("migrate");
        assertThat(column("select n from ops.v")).containsExactly("3");

        repository.git("checkout", first);
        succeeds("migrate");
        assertThat(column("select n from ops.v")).containsExactly("1");
        repository.git("checkout", "main");
        succeeds("migrate");
        assertThat(column("select n from ops.v")).containsExactly("3");
    }

    @Test
    void aRevertIsANewerCommit() {
        repository.git("revert", "--no-edit", "HEAD~2..HEAD");

        succeeds("migrate");

        assertThat(column("select n from ops.v")).containsExactly("1");
    }

    @Test
    void whereTheDeployedCommitIsUnknownItsDateOrTheLogDecides() {
        warehouse.execute("update ops.deploys set git_commit = repeat('a', 40) where git_commit <> ?", first);
        repository.git("checkout", first);
        assertThat(stops("migrate")).contains("[checkout-behind]");

        repository.git("checkout", "main~1");
        warehouse.execute("update ops.deploys set committed_at = committed_at + 60");
        assertThat(stops("migrate")).contains("[checkout-behind]");

        warehouse.execute("update ops.deploys set committed_at = committed_at - 120");
        succeeds("migrate");
    }

    private String commit(int number) throws IOException {
        migration("R__view", "create or replace view ops.v as select " + number + " as n");
        return repository.commit().git("rev-parse", "HEAD").strip();
    }
}
