package dev.firn.review.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.deploy.Deployer;
import dev.firn.review.ScratchRepository;
import dev.firn.review.base.Base;
import dev.firn.review.base.Throwaway;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a rehearsal reads from an upgraded warehouse, on a project small enough to deploy many times. */
class UpgradeTest {
    private static final String NEXT = "migrations/V2__next.sql";

    @TempDir
    Path folder;

    @Test
    void rowsAreLostOnlyIfNothingTookThemOver() {
        String streams = Stream.of("replaced", "kept", "handed", "drained")
                .map("create stream core.%s on table core.drafts;"::formatted)
                .collect(Collectors.joining("\n"));
        ScratchRepository shop = ScratchRepository.ofShop(folder)
                .write(
                        NEXT,
                        streams + "create table core.other (id int); create stream core.orphaned on table core.other;")
                .commit();
        try (Throwaway scratch = new Throwaway();
                Sandbox sandbox = deployed(shop, scratch)) {
            sandbox.warehouse().execute("insert into core.drafts (id) values (1), (2)");
            sandbox.warehouse().execute("insert into core.other (id) values (1)");
            Backlog before = Backlog.of(sandbox.warehouse());
            shop.write("migrations/V3__streams.sql", """
                    create or replace stream core.replaced on table core.drafts;
                    create or replace stream core.kept on table core.drafts at (stream => 'core.kept');
                    create stream core.heir on table core.drafts at (stream => 'core.handed');
                    drop stream core.handed;
                    insert into core.seen (id) select id from core.drained;
                    create or replace table core.other (id int);
                    """);
            deploy(sandbox);

            assertThat(before.lostIn(
                            Backlog.of(sandbox.warehouse()),
                            Base.atRef(shop.environment(), "main", scratch)
                                    .change()
                                    .upgrade()))
                    .satisfiesExactly(
                            loss -> assertThat(loss).contains("core.orphaned", "V3__streams.sql:6"),
                            loss -> assertThat(loss)
                                    .contains("2 of the 2 rows that waited in core.replaced", "V3__streams.sql:1"));
        }
    }

    @Test
    void anUpgradeThatEndsElsewhereThanANewDatabaseIsToldApart() {
        ScratchRepository shop = ScratchRepository.ofShop(folder).write("migrations/R__300_rates.sql", """
                create table if not exists mart.rates (rate number(5, 2));
                create function if not exists mart.vat() returns number as $$ 19 $$;
                create or replace view mart.retired as select 1 as one;
                """);
        try (Throwaway scratch = new Throwaway();
                Sandbox upgraded = deployed(shop, scratch)) {
            shop.write("migrations/R__300_rates.sql", """
                    create table if not exists mart.rates (rate number(7, 2));
                    create function if not exists mart.vat() returns number as $$ 21 $$;
                    """).write(NEXT, "drop view if exists mart.ids;");
            deploy(upgraded);
            try (Sandbox fresh = deployed(shop, scratch)) {
                assertThat(Arrangement.of(upgraded, upgraded.environment())
                                .definitionsApartFrom(Arrangement.of(fresh, fresh.environment()), id -> false))
                        .satisfiesExactly(
                                difference ->
                                        assertThat(difference).contains("view mart.ids is missing after the upgrade"),
                                difference ->
                                        assertThat(difference).contains("table mart.rates differs in its column rate"),
                                difference -> assertThat(difference).contains("view mart.retired is left over"),
                                difference ->
                                        assertThat(difference).contains("function mart.vat() differs", "19", "21"));
            }
        }
    }

    @Test
    void aWarehouseOutsideTheThrowawayFolderIsLeftAlone() {
        ScratchRepository shop = ScratchRepository.ofShop(folder)
                .edit("env/local.toml", "local:.firn", "local:" + folder.resolve("precious"));

        try (Throwaway scratch = new Throwaway();
                Sandbox sandbox = deployed(shop, scratch)) {
            assertThat(sandbox.warehouse().query("select id from core.drafts")).isEmpty();
        }
        assertThat(folder.resolve("precious")).doesNotExist();
    }

    private static void deploy(Sandbox sandbox) {
        new Deployer(sandbox.environment(), line -> {}).migrate();
    }

    private static Sandbox deployed(ScratchRepository shop, Throwaway scratch) {
        Sandbox sandbox = new Sandbox(shop.environment(), scratch.folder("warehouse"));
        deploy(sandbox);
        return sandbox;
    }
}
