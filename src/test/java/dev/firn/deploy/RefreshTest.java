package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.warehouse.DynamicTables;
import dev.firn.warehouse.DynamicTables.DynamicTable;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RefreshTest extends SiteTest {
    @BeforeEach
    void deployTables() throws IOException {
        migration(
                "V1__tables",
                PIPELINE + """
                create table ops.amounts (n number, note varchar);
                insert into ops.amounts values (2, 'a');
                create function ops.scaled(n number) returns number as $$ n * 10 $$;
                create view ops.scaled_amounts as select ops.scaled(n) as n from ops.amounts;
                """
                        + table("z_upstream", "select n from ops.scaled_amounts")
                        + table("a_downstream", "select n from ops.z_upstream")
                        + table("notes", "select note from ops.amounts")
                        + table("unrelated", "select n from ops.landed"));
        succeeds("migrate");
    }

    @Test
    void refreshesWhatChangedAndWhatReadsItAndNothingElse() throws IOException {
        assertThat(refreshed(deploy("V2__query", table("notes", "select upper(note) as note from ops.amounts"))))
                .containsExactly("ops.notes");
        assertThat(column("select note from ops.notes")).containsExactly("A");

        assertThat(refreshed(deploy(
                        "V3__function",
                        "create or replace function ops.scaled(n number) returns number as $$ n * 100 $$;")))
                .containsExactly("ops.z_upstream", "ops.a_downstream");
        assertThat(column("select n from ops.a_downstream")).containsExactly("200");

        warehouse.execute("alter dynamic table ops.unrelated suspend");
        String said = deploy("V4__code", "execute immediate 'delete from ops.amounts';");
        assertThat(refreshed(said)).containsExactly("ops.z_upstream", "ops.a_downstream", "ops.notes");
        assertThat(said).contains("ops.unrelated was suspended on purpose");
    }

    @Test
    void tableThatCannotRefreshFailsTheDeployButNotIngestionAndIsRevivedByTheFix() throws IOException {
        migration("V2__break", "alter table ops.amounts drop column note;");

        assertThat(stops("migrate")).contains("[refresh-failed]: ops.notes cannot refresh");
        assertThat(started()).containsExactly("ops.child", "ops.root");
        assertThat(stops("migrate")).contains("ops.notes");
        pass(3600);
        assertThat(suspended()).containsExactly("ops.notes");

        assertThat(deploy("V3__mend", "alter table ops.amounts add column note varchar;"))
                .contains("Resumed and refreshed ops.notes");
        assertThat(suspended()).isEmpty();
    }

    private List<String> suspended() {
        return DynamicTables.list(warehouse, List.of()).stream()
                .filter(DynamicTable::suspended)
                .map(table -> table.name().display())
                .toList();
    }

    private static List<String> refreshed(String said) {
        return said.lines()
                .filter(line -> line.startsWith("Refreshed "))
                .map(line -> line.substring("Refreshed ".length()))
                .toList();
    }

    private static String table(String name, String query) {
        return """
                create or alter dynamic table ops.%s target_lag = '5 minutes' warehouse = firn_local_deploy
                    refresh_mode = full as %s;
                """.formatted(name, query);
    }
}
