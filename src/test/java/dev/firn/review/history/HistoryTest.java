package dev.firn.review.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.review.ScratchRepository;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** In a plain Flyway project, which lies in a folder of its repository. */
class HistoryTest {
    private static final String VIEWS = "sql/R__views.sql";
    private static final String TOTALS =
            "create or replace view core.totals as select sum(amount) as total from core.sales;\n";

    @TempDir
    Path folder;

    private ScratchRepository project;

    @BeforeEach
    void start() {
        project = new ScratchRepository(folder.resolve("repository/db"))
                .write("flyway.conf", "flyway.locations=filesystem:sql\nflyway.placeholders.rate=2\n")
                .write(
                        "sql/V1__start.sql",
                        "create schema core;\ncreate table core.sales (id int, amount number(10, 2));\n");
        project.git("init", "--initial-branch=main", "..");
        commit("Start");
    }

    @Test
    void followsAColumnThroughRenamesOfItselfItsTableAndItsSchema() {
        project.write("sql/V2__tax.sql", "alter table core.sales add column tax int;");
        commit("Add the tax");
        project.write("sql/V3__names.sql", """
                alter table core.sales rename column tax to vat;
                alter table core.sales add column note varchar;
                alter table core.sales rename to core.receipts;
                alter schema core rename to shop;
                update shop.receipts set vat = 0;
                """);
        commit("Rename");

        assertThat(changes("shop.receipts.vat"))
                .containsExactly(
                        "Add the tax: added, as number(38, 0)",
                        "Rename: renamed from tax",
                        "Rename: its table: renamed from core.sales to core.receipts",
                        "Rename: its table: renamed from core.receipts to shop.receipts",
                        "Rename: wrote values");
        assertThat(project.ok("history", "SALES.tax"))
                .startsWith("column shop.receipts.vat, formerly tax\n")
                .contains(
                        "sql/V2__tax.sql:1: added",
                        " 2026-01-01 test: Add the tax",
                        "| alter table core.sales add column tax int;")
                .doesNotContain("deployed");
    }

    @Test
    void afterASwapGivesWhatHasTheNameAndThenWhatHadIt() {
        project.write("sql/V2__swap.sql", """
                create table core.fresh (id int, amount number(12, 4));
                alter table core.sales swap with core.fresh;
                drop table core.fresh;
                """);

        JsonNode histories = json("core.sales").get("histories");

        assertThat(histories.valueStream().map(one -> one.get("name").asString() + " " + one.get("exists")))
                .containsExactly("core.sales true", "core.fresh false");
        assertThat(changes(histories.get(0)))
                .containsExactly(
                        "not committed: created", "not committed: swapped: it was core.fresh, and is now core.sales");
        assertThat(changes(histories.get(1))).startsWith("Start: created").endsWith("not committed: dropped");
    }

    @Test
    void knowsWhatWasDroppedAndWhatOnlyABaselineCreated() {
        project.write("sql/V2__more.sql", """
                grant select on all tables in schema core to role reader;
                drop schema core;
                alter table legacy.people add column email varchar;
                alter table legacy.people rename to legacy.persons;
                """);
        commit("More");

        assertThat(changes("core.sales"))
                .containsExactly("Start: created", "More: granted", "More: dropped with schema core");
        assertThat(changes("legacy.persons.email")).containsExactly("More: added");
    }

    @Test
    void aStatementKeepsItsCommitWhenItsFileIsRenumberedMovedOrExtended() {
        project.write("sql/V2__tax.sql", "alter table core.sales add column tax int;\n");
        commit("Add the tax");
        project.git("mv", "sql/V2__tax.sql", "sql/V3__tax.sql");
        commit("Renumber");
        project.edit("sql/V3__tax.sql", "int;\n", "float;\ncomment on table core.sales is 'Sales';\n");
        commit("Mend");
        project.git("mv", "sql", "migrations");
        project.edit("flyway.conf", ":sql", ":migrations")
                .edit("migrations/V3__tax.sql", "alter", "-- A long remark.\n".repeat(40) + "ALTER");
        List<String> expected = List.of("Start: created", "Add the tax, Mend: added tax", "Mend: changed the comment");

        assertThat(changes("sales")).as("moved in the work tree").isEqualTo(expected);
        commit("Move");
        assertThat(changes("sales")).isEqualTo(expected);
    }

    @Test
    void aRepeatableCountsOnlyWhenTheObjectsOwnStatementChanges() {
        project.write(VIEWS, TOTALS.replace("sum(amount)", "sum(amount) * ${gone}"));
        commit("Define");
        project.edit(VIEWS, "create or", "create view core.other as select 1 as one;\n-- Why.\nCREATE   OR");
        commit("Tidy");
        project.write(VIEWS, "create view core.other as select 1 as one;")
                .write("sql/R__totals.sql", TOTALS.replace("sum(amount)", "sum(amount) * ${gone}"));
        commit("Split");
        project.edit("sql/R__totals.sql", "${gone} as total", "${rate} as total, count(*) as n");
        commit("Count");
        project.edit("sql/R__totals.sql", "core.totals", "core.sums");
        commit("Rename");
        project.git("rm", VIEWS);

        assertThat(changes("core.sums"))
                .containsExactly(
                        "Define: created",
                        "Count: added n; changed the query",
                        "Rename: renamed from core.totals to core.sums");
        assertThat(changes("core.sums.n")).startsWith("Count: added");
        assertThat(project.ok("history", "core.sums")).contains("* ${gone} as", "* ${rate} as");
        assertThat(changes("core.other"))
                .containsExactly("Tidy: created", "not committed: no longer defined by a repeatable");
    }

    @Test
    void aMergeCountsOnlyForWhatItResolvedByHand() {
        project.write(VIEWS, TOTALS + "\n\n\ncreate view core.other as select 1 as one;\n");
        commit("Define");
        project.git("checkout", "-b", "side");
        project.edit(VIEWS, "sum(", "max(");
        commit("Side");
        project.git("checkout", "main");
        project.edit(VIEWS, "select 1", "select 2");
        commit("Main");
        project.git("merge", "--no-commit", "side");
        project.edit(VIEWS, "select 2", "select 3");
        commit("Merge");

        assertThat(changes("core.totals")).containsExactly("Define: created", "Side: changed the query");
        assertThat(changes("core.other"))
                .containsExactly("Define: created", "Main: changed the query", "Merge: changed the query");
    }

    @Test
    void namesNoAuthorThatGitDoesNotKnow() {
        project.write(VIEWS, TOTALS);
        commit("Define");
        project.git(
                "clone",
                "--depth=1",
                folder.resolve("repository").toUri().toString(),
                folder.resolve("shallow").toString());
        ScratchRepository plain = new ScratchRepository(folder.resolve("plain"));
        Stream.of("flyway.conf", "sql/V1__start.sql", VIEWS).forEach(path -> plain.write(path, project.read(path)));

        assertThat(new ScratchRepository(folder.resolve("shallow/db")).ok("history", "core.sales"))
                .contains("before this clone's history", "git fetch --unshallow")
                .doesNotContain("Define");
        assertThat(plain.ok("history", "core.totals")).contains("R__views.sql:1: created", "not in git");
    }

    @Test
    void anUnknownNameGetsTheNearestOnes() {
        assertThat(List.of("core.sale", "core.sales.amuont", "amount", "a b").stream()
                        .map(name -> project.firn("history", name)))
                .allMatch(outcome -> outcome.exit() == 2)
                .map(outcome -> outcome.err())
                .satisfiesExactly(
                        error -> assertThat(error).contains("anything called core.sale.", "are: core.sales"),
                        error -> assertThat(error)
                                .contains("gives core.sales a column amuont", "are: core.sales.amount"),
                        error -> assertThat(error).contains("are: core.sales.amount"),
                        error -> assertThat(error).contains("'a b' is not a name"));
    }

    @Test
    void showsNoCredential() {
        project.write("sql/V2__stage.sql", """
                create stage core.inbox url = 's3://bucket/';
                alter stage core.inbox set credentials = (aws_key_id = 'made-up-id' aws_secret_key = 'made-up-key');
                """);

        assertThat(project.ok("history", "core.inbox") + json("core.inbox"))
                .contains("holds a credential")
                .doesNotContain("made-up");
    }

    @Test
    void withAnEnvironmentSaysWhichDeployBroughtEachChange() {
        project.write(".gitignore", ".firn\n").write(VIEWS, TOTALS);
        commit("Define");
        assertThat(project.ok("--env", "local", "history", "core.sales")).contains("not deployed to local");
        assertThat(project.root().resolve(".firn")).doesNotExist();
        project.ok("migrate");
        String first = project.git("rev-parse", "HEAD").strip();
        project.edit(VIEWS, "sum(", "max(");
        commit("Never ran by itself");
        project.edit(VIEWS, "max(amount)", "min(amount) * ${rate}");
        commit("Change");
        project.ok("migrate");
        String second = project.git("rev-parse", "HEAD").strip();
        project.edit("flyway.conf", "rate=2", "rate=3").write(VIEWS, TOTALS);
        commit("Take back");

        assertThat(deployed("core.totals")
                        .map(run -> run.isNull() ? "no" : run.get("commit").asString()))
                .containsExactly(first, second, second, "no");
        assertThat(project.ok("history", "core.sales", "--env", "local"))
                .containsPattern("deployed to local 20\\S+Z by \\S.*, as \\w+");

        // As where another tool deploys: the checksums alone tell.
        project.ok("migrate");
        project.ok("sql", "drop table public.deploys");
        List<JsonNode> runs = deployed("core.totals").toList();
        assertThat(Instant.parse(runs.get(3).get("at").asString()))
                .isAfter(Instant.parse(runs.get(0).get("at").asString()));
        assertThat(runs)
                .as("the second run had another rate")
                .map(run -> run.get("exact").asBoolean())
                .containsExactly(true, false, false, false);
    }

    private Stream<JsonNode> deployed(String name) {
        return json(name, "--env", "local")
                .at("/histories/0/changes")
                .valueStream()
                .map(change -> change.get("deployed"));
    }

    private void commit(String subject) {
        project.git("add", "--all");
        project.git("commit", "--message=" + subject);
    }

    private JsonNode json(String... arguments) {
        return JsonMapper.shared()
                .readTree(project.ok(Stream.concat(Stream.of("history", "--format", "json"), Stream.of(arguments))
                        .toArray(String[]::new)));
    }

    private List<String> changes(String name) {
        return changes(json(name).at("/histories/0"));
    }

    private static List<String> changes(JsonNode history) {
        return history.get("changes")
                .valueStream()
                .map(change -> change.get("commits")
                                .valueStream()
                                .map(commit -> commit.get(commit.has("subject") ? "subject" : "reason")
                                        .asString())
                                .collect(Collectors.joining(", "))
                        + ": " + change.get("summary").asString())
                .toList();
    }
}
