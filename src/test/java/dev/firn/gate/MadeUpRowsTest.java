package dev.firn.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.review.ScratchRepository;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mistakes that show only on particular rows, in a project that has no samples. Each has a relation of its own. */
class MadeUpRowsTest {
    private static final String CODE = "sql/R__code.sql";

    private ScratchRepository repository;

    @BeforeEach
    void commitBase(@TempDir Path folder) {
        repository = ScratchRepository.ofFlyway(folder, """
                        create schema lab;
                        create warehouse w;
                        create sequence lab.numbers;
                        create table lab.parcels (parcel_no int, depot_id int, state varchar, step int);
                        create table lab.depots (depot_id int, town varchar, opened date, bays int);
                        create table lab.scans (body variant);
                        create stream lab.parcel_news on table lab.parcels append_only = true;
                        create stream lab.depot_news on table lab.depots append_only = true;
                        create table lab.depot_versions (depot_id int, town varchar, is_current boolean);
                        create table lab.newest (parcel_no int, step int);
                        create table lab.losses (parcel_no int, was_lost boolean);
                        create table lab.routes (parcel_no int, town varchar);
                        create table lab.receipts (receipt int default lab.numbers.nextval, parcels int);
                        create task lab.takes warehouse = w schedule = '5 minutes' as call lab.take();
                        alter task lab.takes resume;
                        """).write(CODE, """
                        create or replace function lab.is_young(since date) returns boolean as $$ datediff(year, since, current_date) < 12 $$;
                        create or replace function lab.is_large(n int) returns boolean as $$ n >= 48 $$;
                        create or replace function lab.factor(unit varchar) returns number(6, 3) as $$ decode(unit, 'lb', 0.454, 1) $$;
                        create or replace view lab.young as select parcel_no from lab.parcels join lab.depots using (depot_id) where lab.is_young(opened);
                        create or replace view lab.large as select parcel_no from lab.parcels join lab.depots using (depot_id)
                            where lab.is_large(bays) and state = 'sent';
                        create or replace view lab.weights as select lab.factor(body:weight.unit::varchar) as factor from lab.scans;
                        create or replace view lab.scanned as select town from (select body:at::int as depot_id from lab.scans) join lab.depots using (depot_id);
                        create or replace procedure lab.take() returns int language sql as $$
                        begin
                            begin transaction;
                            update lab.depot_versions set is_current = false where depot_id in (select depot_id from lab.depot_news);
                            insert into lab.depot_versions select depot_id, town, true from lab.depot_news;
                            insert into lab.routes select parcel_no, town from lab.parcel_news join lab.depot_versions using (depot_id) where is_current;
                            insert into lab.newest select parcel_no, step from lab.parcel_news
                                qualify row_number() over (partition by parcel_no order by step desc) = 1;
                            insert into lab.receipts (parcels) select count(*) from lab.parcel_news having count(*) > 0;
                            update lab.losses set was_lost = true where parcel_no in (select parcel_no from lab.parcel_news where state = 'lost');
                            insert into lab.losses select distinct parcel_no, false from lab.parcel_news
                                where state = 'sent' and parcel_no not in (select parcel_no from lab.losses);
                            commit;
                        end $$;
                        """).commit();
    }

    @Test
    void eachMistakeChangesSomeRow() {
        repository
                .edit(CODE, "< 12", "<= 12")
                .edit(CODE, ">= 48", "> 48")
                .edit(CODE, "0.454", "0.545")
                .edit(CODE, "select town from", "select lower(town) as town from")
                .edit(CODE, "step desc", "step")
                .edit(CODE, " where is_current;", ";")
                .edit(CODE, "was_lost = true", "was_lost = false");

        Outcome outcome = repository.firn("check");

        assertThat(outcome.out())
                .startsWith("Check: failed (undeclared)")
                .contains(
                        "firn:expect lab.young ",
                        "firn:expect lab.large ",
                        "firn:expect lab.weights ",
                        "firn:expect lab.scanned ",
                        "firn:expect lab.newest ",
                        "firn:expect lab.routes ",
                        "firn:expect lab.losses ");
    }

    @Test
    void aNarrowKeyIsNotRepeatedAndLongRowsAllArrive(@TempDir Path folder) {
        String word = "x".repeat(190);
        String notes =
                IntStream.range(0, 16).mapToObj(", note%d varchar"::formatted).collect(Collectors.joining());
        String filters = IntStream.range(0, 16)
                .mapToObj(index -> " or note%d in ('%s')".formatted(index, word))
                .collect(Collectors.joining());
        ScratchRepository other = ScratchRepository.ofFlyway(folder, """
                        create warehouse w;
                        create table bays (bay number(2), depot_id int, state varchar);
                        create stream news on table bays append_only = true;
                        create table kept (bay number(2), size int);
                        create table wide (id int, depot_id int, state varchar%s);
                        create view noted as select id from wide where state in ('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h')%s;
                        create task keeps warehouse = w schedule = '5 minutes' as call keep();
                        alter task keeps resume;
                        """.formatted(notes, filters))
                .write(CODE, """
                        create or replace procedure keep() returns int language sql as $$
                        begin
                            insert into kept select bay, 1 / (2 - count(*)) from news where bay > 16 and state in ('a', 'b') group by bay;
                        end $$;
                        """)
                .commit()
                .edit(CODE, "select bay, 1 /", "select bay, 2 /");

        assertThat(other.firn("check").out())
                .startsWith("Check: failed (undeclared)")
                .contains("firn:expect public.kept ")
                .doesNotContain("takes no made-up rows", "Set aside");
    }

    @Test
    void rowsForANewTableTakeNoNumbersFromASharedSequence() {
        repository.write("sql/V2__next.sql", "create table lab.kept_receipts clone lab.receipts;");

        assertThat(repository.firn("check").out()).startsWith("Check: passed, no data change");
    }
}
