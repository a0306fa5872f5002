package dev.firn.doctor;

import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The newer features that the migrations use, which an account may lack. */
final class FeatureProbes {
    private static final String DYNAMIC = " target_lag = downstream warehouse = {warehouse} ";

    /** For each kind, what follows its name in a first and in a changed definition. */
    private static final Map<ObjectKind, List<String>> DEFINITIONS = new EnumMap<>(Map.of(
            ObjectKind.TABLE, List.of("(a int)", "(a int, b int)"),
            ObjectKind.VIEW, List.of("as select 1 as a", "as select 2 as a"),
            ObjectKind.FILE_FORMAT, List.of("type = csv", "type = csv skip_header = 1"),
            ObjectKind.STAGE, List.of("comment = 'a'", "comment = 'b'"),
            ObjectKind.TASK, List.of("warehouse = {warehouse} as select 1", "warehouse = {warehouse} as select 2"),
            ObjectKind.DYNAMIC_TABLE,
                    List.of(DYNAMIC + "as select n from numbers", DYNAMIC + "as select n, n + 1 as m from numbers")));

    private static final String LOG = " dynamic table log (n int)" + DYNAMIC + """
            refresh_mode = custom_incremental
            refresh using (insert into self select n * %d from events changes(information => append_only));
            """;

    private FeatureProbes() {}

    static void run(Checklist list, Bench bench, Needs needs) {
        DEFINITIONS.forEach((kind, forms) -> {
            String files = Needs.files(
                    needs.creating(kind).filter(use -> use.statement().mode() == Create.Mode.OR_ALTER));
            String start = "create or alter " + kind.words() + " altered_" + kind.name() + " ";
            if (!files.isEmpty()) {
                list.require(
                                "create-or-alter-"
                                        + kind.words().toLowerCase(Locale.ROOT).replace(' ', '-'),
                                "CREATE OR ALTER " + kind.words() + " creates one, and changes it.",
                                files)
                        .after(Bench.SCHEMA)
                        .otherwise(
                                "Ask Snowflake Support to enable it for the account. Until then, write CREATE OR REPLACE in those files, with COPY GRANTS"
                                        + " where the object takes it. Each change then makes the object anew, and `firn lint` says what that loses.")
                        .tryBy(bench.accept("create table if not exists numbers (n int);" + start + forms.get(0) + ";"
                                + start + forms.get(1)));
            }
        });
        String overlapping = Needs.files(needs.creating(ObjectKind.TASK)
                .filter(use -> use.statement().options().has("OVERLAP_POLICY")));
        if (!overlapping.isEmpty()) {
            list.require("overlap-policy", "A task takes OVERLAP_POLICY.", overlapping)
                    .after(Bench.SCHEMA)
                    .otherwise(
                            "Before the first deploy, remove `overlap_policy = no_overlap` from those files: it is the default.")
                    .tryBy(bench.accept(
                            "create task alone warehouse = {warehouse} overlap_policy = no_overlap as select 1"));
        }
        String custom = Needs.files(needs.customIncremental());
        if (!custom.isEmpty()) {
            customIncremental(list, bench, custom);
        }
    }

    private static void customIncremental(Checklist list, Bench bench, String files) {
        String id = "custom-incremental";
        list.require(id, "The account has custom incremental dynamic tables (REFRESH USING).", files)
                .after(Bench.SCHEMA)
                .otherwise(
                        "Ask Snowflake Support to enable them for the account. Or, before the first deploy, remove those files and the"
                                + " checks that `firn lint` then names: Bronze, Silver and the other Gold tables do not need them.")
                .tryBy(
                        bench.expect(
                                "1 2",
                                "create table events (n int); insert into events values (1); create" + LOG.formatted(1)
                                        + "insert into events values (2); alter dynamic table log refresh; select n from log order by n"));
        list.require(
                        "custom-incremental-altered",
                        "CREATE OR ALTER keeps such a table's rows and its place.",
                        "Every change to such a table, and its history")
                .after(id)
                .tryBy(bench.expect(
                        "1 2 30",
                        "insert into events values (3); create or alter" + LOG.formatted(10)
                                + "alter dynamic table log refresh; select n from log order by n"));
        list.require(
                        "custom-incremental-new-column",
                        "After its source gains a column, an updated REFRESH USING goes on, and can fill a new column.",
                        "`firn new column`, and every change to the columns of Silver")
                .after("custom-incremental-altered")
                .tryBy(bench.expect(
                        "1,NULL 2,NULL 30,NULL 4,5",
                        "alter table events add column m int; insert into events values (4, 5);"
                                + "create or alter dynamic table log (n int, m int)" + DYNAMIC + """
                        refresh_mode = custom_incremental refresh using (
                            insert into self select n, m from events changes(information => append_only));
                        alter dynamic table log refresh;
                        select n, m from log order by m nulls first, n"""));
        list.require(
                        "custom-incremental-restarted",
                        "Such a table can be created anew from the text that GET_DDL gives, with COPY GRANTS.",
                        "Recovering one that has lost its place")
                .after("custom-incremental-new-column")
                .tryBy(() -> {
                    bench.run(bench.run("select get_ddl('dynamic_table', 'log', true)")
                            .replaceFirst("(?i)refresh\\s+using", "copy grants $0"));
                    return Answer.expecting("1 2 3 4", bench.run("select n from log order by n"));
                });
        list.note(
                        "custom-incremental-cloned",
                        "In a clone of its schema, such a table keeps its rows and its place.",
                        "The histories and running sums in a clone")
                .after(id)
                .otherwise(
                        "Create those tables anew in each clone: see \"A dynamic table does not refresh\" in `firn docs runbook`.")
                .tryBy(() -> cloned(bench));
        list.require(
                        "changes-read-twice",
                        "Two reads of CHANGES in one refresh cover the same changes.",
                        "A refresh that joins a table's insertions to its deletions")
                .after(id)
                .tryBy(bench.expect(
                        "1,2",
                        "create table states (id int, n int); insert into states values (7, 1);"
                                + "create dynamic table moves (was int, became int)" + DYNAMIC + """
                        refresh_mode = custom_incremental refresh using (
                            insert into self select removed.n, added.n
                            from states changes(information => default) as removed
                            inner join states changes(information => default) as added on removed.id = added.id
                            where removed.metadata$action = 'DELETE' and added.metadata$action = 'INSERT');
                        update states set n = 2;
                        alter dynamic table moves refresh;
                        select was, became from moves"""));
    }

    /** A table that started afresh would lose the deleted row, and one that lost its place would repeat a row. */
    private static Answer cloned(Bench bench) {
        bench.run("create table visits (n int); insert into visits values (1), (2); create dynamic table seen (n int)"
                + DYNAMIC + """
                refresh_mode = custom_incremental refresh using (
                    insert into self select n from visits changes(information => append_only));
                delete from visits where n = 1;
                insert into visits values (3)""");
        return Answer.expecting(
                "1 2 3 4",
                bench.runInClone(
                        "insert into visits values (4); alter dynamic table seen refresh; select n from seen order by n"));
    }
}
