package dev.firn.review.base;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.deploy.Deployed;
import dev.firn.review.ScratchRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class BaseTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"lint", "plan", "rehearse", "graph"})
    void anUnknownRefIsNamed(String command) {
        Outcome outcome = ScratchRepository.ofShop(folder).firn(command, "--base", "mian");

        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).startsWith("error: unknown git ref 'mian'.").contains("git fetch");
    }

    @Test
    void aRefIsNeverTakenForAnOptionOfGit() {
        assertThat(ScratchRepository.ofShop(folder).firn("lint", "--base=--all").err())
                .contains("unknown git ref '--all'");
    }

    @Test
    void aShallowCloneSaysHowToDeepenIt() {
        ScratchRepository origin = ScratchRepository.ofShop(folder.resolve("origin"));
        origin.git("switch", "--create", "feature");
        origin.write("migrations/V2__more.sql", "select 1;").commit();
        origin.git(
                "clone",
                "--depth=1",
                "--no-single-branch",
                origin.root().toUri().toString(),
                "../clone");
        ScratchRepository clone = new ScratchRepository(folder.resolve("clone"));

        for (String ref : List.of("HEAD~1", "origin/main")) {
            Outcome outcome = clone.firn("rehearse", "--base", ref);

            assertThat(outcome.exit()).isEqualTo(2);
            assertThat(outcome.err()).contains("shallow", "git fetch --unshallow", "GIT_DEPTH");
        }
        assertThat(clone.firn("lint", "--base", "HEAD").exit()).isZero();
    }

    @Test
    void aMisnamedFileIsAFindingUntilTheBaseHasIt() throws IOException {
        ScratchRepository repository = ScratchRepository.ofShop(folder);
        Files.move(folder.resolve("env"), folder.resolve("unused"));
        repository
                .write("flyway.conf", "flyway.locations=filesystem:sql")
                .write("sql/V1__a.sql", "select 1;")
                .commit();
        repository.write("sql/V2_b.sql", "select 2;");

        assertThat(repository.firn("lint", "--base", "HEAD").out()).contains("[misnamed-file]");
        repository.commit().ok("lint", "--base", "HEAD");
    }

    @Test
    void outsideGitItSaysSo() {
        Deployed.copy(Path.of("src/test/resources/review/shop"), folder);

        assertThat(Outcome.firn(folder, "plan", "--base", "main").err()).contains("is not in a git repository");
    }

    @Test
    void aBranchThatIsBehindRemovesNothingButMustNumberAboveItsTarget() {
        ScratchRepository repository = ScratchRepository.ofShop(folder);
        repository.git("branch", "feature");
        repository.write("migrations/V2__theirs.sql", "select 1;").commit().git("switch", "feature");

        assertThat(repository
                        .write("migrations/V3__ours.sql", "select 2;")
                        .firn("lint", "--base", "main")
                        .exit())
                .isZero();
        assertThat(repository
                        .write("migrations/V2__ours.sql", "select 3;")
                        .firn("lint", "--base", "main")
                        .out())
                .contains("V2__ours.sql:1:1: error [version-out-of-order]", "1 error");
    }

    @Test
    void aProjectInASubfolderIsReportedByItsPathInTheRepository() throws IOException {
        ScratchRepository repository = ScratchRepository.ofShop(folder);
        Deployed.copy(Path.of("src/test/resources/review/shop"), folder.resolve("data team"));
        repository
                .write(".gitattributes", "*.sql export-ignore")
                .commit()
                .write("data team/migrations/V2__drop.sql", "drop table core.drafts;");
        String status = repository.git("status", "--porcelain");
        Path report = folder.resolve(".git/report.json");

        Outcome outcome = Outcome.firn(
                folder.resolve("data team"),
                "lint",
                "--base",
                "main",
                "--format",
                "codequality",
                "--output",
                report.toString());

        assertThat(outcome.exit()).isEqualTo(1);
        assertThat(outcome.out()).contains("[table-dropped]", "1 migration: 1 error");
        assertThat(JsonMapper.shared()
                        .readTree(Files.readString(report))
                        .at("/0/location/path")
                        .asString())
                .isEqualTo("data team/migrations/V2__drop.sql");
        assertThat(repository.git("status", "--porcelain")).isEqualTo(status);
    }

    @Test
    void theOutputFileSaysWhyThereIsNoReport() {
        ScratchRepository repository = ScratchRepository.ofShop(folder);

        repository.firn(
                "plan",
                "--base",
                "mian",
                "--format",
                "markdown",
                "--output",
                folder.resolve("plan.md").toString());
        repository.firn(
                "lint",
                "--base",
                "mian",
                "--format",
                "codequality",
                "--output",
                folder.resolve("lint.json").toString());

        assertThat(repository.read("plan.md"))
                .startsWith("# Plan: could not be made")
                .contains("unknown git ref 'mian'");
        assertThat(JsonMapper.shared()
                        .readTree(repository.read("lint.json"))
                        .at("/0/description")
                        .asString())
                .contains("unknown git ref");
    }
}
