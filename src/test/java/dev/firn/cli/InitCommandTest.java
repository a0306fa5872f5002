package dev.firn.cli;

import static dev.firn.cli.Outcome.firn;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitCommandTest {
    @TempDir
    Path folder;

    @Test
    void writesOutTheWholeSqlProject() throws IOException {
        Path project = folder.resolve("my orders");
        assertThat(firn("init", project.toString()).exit()).isZero();
        for (String part : List.of("migrations", "env", "samples")) {
            try (Stream<Path> files = Files.walk(Path.of(part))) {
                assertThat(files.filter(file -> file.toString().matches(".*\\.(sql|toml|csv)")))
                        .isNotEmpty()
                        .allSatisfy(file -> assertThat(project.resolve(file)).hasSameBinaryContentAs(file));
            }
        }
        assertThat(project.resolve(".gitignore")).content().contains(".firn/");
        assertThat(project.resolve(".gitlab-ci.yml")).content().contains("flyway:migrate -Denv=prod");
        assertThat(project.resolve("pom.xml"))
                .content()
                .contains("flyway-maven-plugin", "snowflake-jdbc", ".mvn/firn.jar")
                .doesNotContain("junit", "@");
        assertThat(project.resolve("firn")).isExecutable().hasSameBinaryContentAs(Path.of("firn"));
        assertThat(project.resolve("firn.cmd")).content().startsWith("@echo off\r\n");
        try (JarFile jar = new JarFile(project.resolve(".mvn/firn.jar").toFile())) {
            assertThat(jar.getEntry("dev/firn/deploy/FirnCallback.class")).isNotNull();
        }
    }

    @Test
    void anEmptyProjectKnowsNothingOfOrdersAndKeepsAReadmeThatIsThere() throws IOException {
        Files.writeString(folder.resolve("README.md"), "Ours");

        assertThat(firn("init", "--empty", folder.toString()).err()).contains("README.md was left as it is");

        assertThat(folder.resolve("README.md")).hasContent("Ours");
        try (Stream<Path> files = Files.walk(folder.resolve("migrations"))) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content().doesNotContain("orders", "customers"));
        }
        assertThat(firn(folder, "lint").exit()).isZero();
        assertThat(firn(folder, "test").out()).contains("1 passed, 0 failed");
    }

    @Test
    void everyPageThatTheProgramOrAProjectNamesIsOneThatItPrints() throws IOException {
        Pattern named = Pattern.compile("(?:firn docs |\\bdocs/(?=[\\w-]+\\.md))([\\w-]+)");
        Set<String> pages = new TreeSet<>();
        for (String part : List.of("src/main", "env", "migrations", ".gitlab-ci.yml")) {
            try (Stream<Path> files = Files.walk(Path.of(part))) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    String text = Files.readString(file, StandardCharsets.ISO_8859_1);
                    named.matcher(text).results().forEach(page -> pages.add(page.group(1)));
                    if (file.toString().endsWith(".java")) {
                        assertThat(text)
                                .as("A message in %s names a file that only a checkout has", file)
                                .doesNotContainPattern("(?m)^[^/*\\n]*\"[^\\n]*\\bdocs/[\\w-]+\\.md");
                    }
                }
            }
        }

        assertThat(pages)
                .contains("runbook")
                .allSatisfy(page -> assertThat(firn("docs", page).out()).startsWith("# "));
        assertThat(firn("docs", "docs/ci.md").out())
                .contains("(`firn docs deploys`)")
                .doesNotContain("deploys.md");
        assertThat(firn("docs").out()).contains("runbook", "changelog");
        assertThat(firn("docs", "runbok").exit()).isEqualTo(2);
    }

    @Test
    void overwritesNothing() throws IOException {
        Files.createDirectories(folder.resolve("migrations"));
        Outcome outcome = firn("init", folder.toString());
        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(outcome.err()).contains("migrations already exists");
        assertThat(folder.toFile().list()).containsExactly("migrations");
    }

    @Test
    void anEmptyFolderUsesTheBundledProjectForLocalAlone() {
        Outcome local = firn(folder, "sql", "select current_database()");
        assertThat(local.out()).contains("FIRN");
        assertThat(local.err()).contains("using the bundled one");
        assertThat(folder.toFile().list()).containsExactly(".firn");

        Outcome dev = firn(folder, "sql", "select 1", "--env", "dev");
        assertThat(dev.exit()).isEqualTo(2);
        assertThat(dev.err()).contains("is not a Firn project");
    }

    @Test
    void aMistypedFolderIsNotCreated() {
        assertThat(firn(folder.resolve("ordrs"), "sql", "select 1").exit()).isEqualTo(2);
        assertThat(folder).isEmptyDirectory();
    }
}
