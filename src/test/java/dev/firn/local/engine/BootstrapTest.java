package dev.firn.local.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firn.local.api.Engine;
import dev.firn.local.api.Session;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which sessions have their privileges enforced, and who may sign in as what. */
class BootstrapTest {
    private static final String SCRIPT = """
            create database if not exists db;
            create warehouse if not exists test_wh;
            create table if not exists db.public.t (n int);
            create role if not exists low;
            create role if not exists high;
            grant usage on warehouse test_wh to role public;
            grant usage on database db to role high;
            grant usage on schema db.public to role high;
            grant select on table db.public.t to role high;
            create user if not exists both_roles default_role = low;
            create user if not exists one_at_a_time default_role = low default_secondary_roles = ();
            grant role low to user both_roles;
            grant role high to user both_roles;
            grant role low to user one_at_a_time;
            grant role high to user one_at_a_time;
            """;
    private static final String READ = "select count(*) from db.public.t";

    @TempDir
    Path folder;

    @Test
    void userHasItsDefaultRoleAndUnlessToldOtherwiseAllItsOthers() {
        try (Engine engine = LocalEngine.open(folder)) {
            Session both = connect(engine, "both_roles", null, SCRIPT);
            assertThat(Engines.rows(both, "select current_role(), current_secondary_roles()"))
                    .containsExactly("LOW {\"roles\":\"HIGH\",\"value\":\"ALL\"}");
            assertThat(Engines.rows(both, READ)).containsExactly("0");

            Session one = connect(engine, "one_at_a_time", null, SCRIPT);
            assertThatThrownBy(() -> one.run(READ)).hasMessageContaining("not authorized");
            one.run("use role high");
            assertThat(Engines.rows(one, READ)).containsExactly("0");

            assertThatThrownBy(() -> connect(engine, "both_roles", "sysadmin", SCRIPT))
                    .hasMessageContaining("Role 'SYSADMIN'");
            assertThatThrownBy(() -> connect(engine, "anyone", "misspelt", SCRIPT))
                    .hasMessageContaining("Role 'MISSPELT'");
            assertThatThrownBy(() -> connect(engine, "anyone", "low", SCRIPT).run("use role accountadmin"))
                    .hasMessageContaining("not assigned");
            assertThat(Engines.rows(connect(engine, "anyone", "low", null), READ))
                    .containsExactly("0");
        }
    }

    @Test
    void accountThatBeganWithoutAScriptNeverEnforces() {
        try (Engine engine = LocalEngine.open(folder)) {
            Engines.run(Engines.connect(engine), "create table t as select 1 as n");

            Session session = connect(engine, "anyone", "low", SCRIPT);

            assertThat(Engines.rows(session, READ)).containsExactly("1");
            assertThat(Engines.rows(session, "show users")).isEmpty();
        }
    }

    @Test
    void scriptRunsAgainOnlyWhenItChangesOrDidNotFinish() {
        try (Engine engine = LocalEngine.open(folder)) {
            assertThatThrownBy(() -> connect(
                            engine, "anyone", "high", "create database db;\ngrant role nobody to role sysadmin;"))
                    .hasMessageContainingAll("Line 2 of the bootstrap script", "NOBODY");

            connect(engine, "anyone", "accountadmin", SCRIPT).run("revoke select on table t from role high");
            assertThatThrownBy(() -> connect(engine, "anyone", "high", SCRIPT).run(READ))
                    .hasMessageContaining("not authorized");

            assertThat(Engines.rows(connect(engine, "anyone", "high", SCRIPT + "-- edited"), READ))
                    .containsExactly("0");
        }
    }

    private static Session connect(Engine engine, String user, @Nullable String role, @Nullable String script) {
        return engine.connect(new Engine.Login(user, role, "db", null, "test_wh", true, script, Map.of()));
    }
}
