package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Deploys to a database in which someone has built things by hand. */
class UnmanagedLossesTest extends SiteTest {
    @Test
    void firstDeployThatWouldEmptyATableIsForetoldAndRefusedUntilItIsAllowed() throws IOException {
        byHand("create schema if not exists ops", "create table ops.sales as select 1 as n");
        edit("env/common.toml", "cleanDisabled", "baselineOnMigrate = true\nbaselineVersion = \"1\"\ncleanDisabled");
        migration("V1__skipped", "create table ops.sales (n number);");
        migration("V2__harmless", "create table ops.other (n number);");
        migration("V3__wipe", "create or replace table ops.sales (n number);");

        Outcome plan = firn("plan");
        assertThat(plan.exit()).isEqualTo(1);
        assertThat(plan.out())
                .contains("1 destructive", "V3__wipe.sql, line 1 would replace the table ops.sales")
                .doesNotContain("V1__skipped");
        assertThat(stops("migrate")).contains("[unmanaged-data]", "-- firn:allow table-dropped <reason>");
        assertThat(column("select n from ops.sales")).containsExactly("1");
        assertThat(column("show tables like 'other' in schema ops")).isEmpty();

        migration("V3__wipe", "-- firn:allow table-dropped a trial\ncreate or replace table ops.sales (n number);");
        succeeds("plan");
        succeeds("migrate");
        assertThat(column("select n from ops.sales")).isEmpty();
    }

    @Test
    void everyWayOfEndingWhatHoldsSomethingIsRefused() throws IOException {
        byHand(
                "create schema hand",
                "create table hand.sales as select 1 as n",
                "create table hand.unused (n number)",
                "create stream hand.news on table hand.sales",
                "create sequence hand.ids",
                "create stage hand.inbox",
                "copy into @hand.inbox from hand.sales",
                "create stage hand.outbox",
                "create database other",
                "create table other.public.far as select 1 as n",
                "use database firn");
        migration("V1__wipe", "create or replace table hand.sales (n number);");
        Outcome plan = firn("plan");
        assertThat(plan.out()).contains("1 destructive", "breaks hand.news");

        migration("V1__wipe", """
                use schema hand;
                create or replace temporary table sales (n number);
                create or replace table unused (n number);
                drop stage outbox;
                create or replace stream news on table sales at (stream => 'news');
                -- firn:allow table-dropped the wrong rule
                DROP /* it */ SEQUENCE ids;
                execute immediate $$ begin drop stage hand.inbox; end; $$;
                alter table other.public.far rename to other.public.gone;
                drop table other.public.gone;
                """);
        assertThat(stops("migrate").lines().filter(line -> line.contains("V1__wipe")))
                .extracting(line -> line.replaceAll(".*, line |, which.*", ""))
                .containsExactly(
                        "7 would drop the sequence hand.ids",
                        "8 would drop the stage hand.inbox",
                        "10 would drop the table other.public.far");

        migration("V1__wipe", "create or replace schema hand;");
        assertThat(stops("migrate"))
                .contains("table hand.sales", "stream hand.news", "stage hand.inbox")
                .doesNotContain("hand.unused", "hand.outbox");
    }

    @Test
    void whatMigrationsMadeIsTheirsToEndButNotWhatTheyOnlyNamed() throws IOException {
        byHand("create schema hand", "create table hand.sales as select 1 as n");
        migration("R__rates", "create or replace table ops.rates as select 1 as n;");
        deploy("V1__start", "create table if not exists hand.sales (n number); create table ops.own as select 1 as n;");
        byHand("create table ops.later as select 1 as n");

        migration("R__rates", "drop table ops.rates;\ncreate or replace table ops.later as select 2 as n;");
        migration("V2__end", "drop table ops.own;\ndrop table hand.sales;");
        assertThat(stops("migrate")).contains("hand.sales", "ops.later").doesNotContain("ops.own", "ops.rates");
    }

    @Test
    void fileThatFailedMayReplaceWhatItsFirstRunMade() throws IOException {
        migration("V1__start", "create or replace table ops.rates as select 1 as n;\nselect nothing;");
        stops("migrate");
        succeeds("repair");
        deploy("V1__start", "create or replace table ops.rates as select 2 as n;");
        assertThat(column("select n from ops.rates")).containsExactly("2");
    }

    private void byHand(String... statements) {
        List.of(statements).forEach(warehouse::execute);
    }
}
