package dev.firn.cli;

import static dev.firn.cli.Outcome.firn;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.common.Bundle;
import dev.firn.upgrade.MergeBase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archives hold what the releases' own {@code init}, {@code new feed} and {@code new column} wrote. */
class UpgradeCommandTest {
    private static final String REPEATABLE = "migrations/repeatable/";

    @TempDir
    Path project;

    @Test
    void theFirstReleasesUntouchedProjectBecomesANewOne(@TempDir Path fresh) throws Exception {
        release("0.1.0");
        commit();

        Outcome outcome = upgrade();

        assertThat(outcome.exit()).as(outcome.toString()).isZero();
        assertThat(outcome.out()).containsSubsequence("must do for 0.2.0", "must do for 0.3.0", "From 0.1.0 to");
        firn("init", fresh.toString());
        assertThat(files(project)).isEqualTo(files(fresh));
        assertThat(project.resolve("firn")).isExecutable();
    }

    @Test
    void feedsColumnsEditsAndMigrationsAreKeptAndASecondRunChangesNothing() throws Exception {
        releaseWithFeedsAndColumns();
        write("migrations/versioned/V031__create_notes.sql", "create table gold.notes (note varchar);\n");
        edit(REPEATABLE + "R__440_export_marts.sql", "\n\n", "\n-- Finance reads these.\n\n");
        edit(REPEATABLE + "R__410_gold_daily_order_summary.sql", "= incremental", "= full");
        edit("env/common.toml", "currency = \"\"", "currency = \"EUR\"");
        edit("env/common.toml", "\"strict\"\n", "\"strict\"\nteam = \"data\"\n");
        write("env/common.toml", "\uFEFF" + read("env/common.toml").replace("\n", "\r\n"));
        move(REPEATABLE + "R__430_gold_sku_sales.sql", REPEATABLE + "ours/R__430_gold_sku_sales.sql");
        Files.delete(project.resolve("env/profiles/etsy.toml"));
        write("README.md", "Ours\n");
        write("firn-baseline.txt", "");
        commit();

        Outcome outcome = upgrade();

        assertThat(outcome.out())
                .contains("etsy.toml has changed in Firn", "--write-baseline")
                .doesNotContain("must do for 0.2.0");
        assertThat(outcome.exit()).as(outcome.toString()).isZero();
        assertThat(read(REPEATABLE + "5_gold/R__440_export_marts.sql")).contains("Finance reads these");
        assertThat(read(REPEATABLE + "5_gold/R__410_gold_daily_order_summary.sql"))
                .contains("= full", "coalesce(order_date");
        assertThat(read(REPEATABLE + "ours/R__430_gold_sku_sales.sql")).contains("status_class");
        assertThat(read("env/common.toml"))
                .startsWith("\uFEFF")
                .contains("currency = \"EUR\"\r\n", "timezone = \"\"\r\n", "team = \"data\"\r\n")
                .doesNotContain("lint_history");
        assertThat(project.resolve("env/profiles/etsy.toml")).doesNotExist();
        assertThat(read("README.md")).isEqualTo("Ours\n");
        assertThat(project.resolve("migrations/versioned/V031__create_notes.sql"))
                .exists();
        assertThat(project.resolve("migrations/versioned/V033__add_refunds_days_and_shops.sql"))
                .hasSameBinaryContentAs(Path.of("migrations/versioned/V026__add_refunds_days_and_shops.sql"));
        assertThat(project.resolve(REPEATABLE + "3_rules/R__180_typed_orders.sql"))
                .hasSameBinaryContentAs(Path.of(REPEATABLE + "3_rules/R__180_typed_orders.sql"));
        assertThat(read(REPEATABLE + "3_rules/R__210_parsed_stock.sql")).contains("bronze.cast_stock");
        assertThat(read("schema/silver/tables/orders.sql")).contains("coupon", "tax_rate", "refunded_amount");
        Outcome lint = firn(project, "lint", "--base", "HEAD");
        assertThat(lint.exit()).as(lint.out()).isZero();

        commit();
        assertThat(upgrade().out()).contains("up to date");
        assertThat(git("status", "--porcelain")).isEmpty();
    }

    @Test
    void anEditToALineThatFirnChangedOrThatACommandWroteIsAConflict() throws Exception {
        releaseWithFeedsAndColumns();
        edit(REPEATABLE + "R__400_gold_daily_revenue.sql", "status = 'PAID'", "status in ('PAID', 'SENT')");
        edit(REPEATABLE + "feeds/orders/R__180_typed_orders.sql", "(raw.coupon)", "(upper(raw.coupon))");
        edit(REPEATABLE + "feeds/payments/R__210_parsed_payments.sql", "(email)", "(lower(email))");
        edit("env/common.toml", "currency = \"\"", "currency = \"\"\ntimezone = \"CET\"");
        commit();

        Outcome outcome = upgrade();

        assertThat(outcome.exit()).isEqualTo(1);
        Map<String, String> edits = Map.of(
                "env/common.toml",
                "CET",
                REPEATABLE + "5_gold/R__400_gold_daily_revenue.sql",
                "'SENT'",
                REPEATABLE + "3_rules/R__180_typed_orders.sql",
                "upper(raw.coupon)",
                REPEATABLE + "3_rules/R__210_parsed_payments.sql",
                "lower(email)");
        assertThat(outcome.out().lines().filter(line -> line.startsWith("CONFLICT in ")))
                .containsExactlyInAnyOrderElementsOf(
                        edits.keySet().stream().map("CONFLICT in "::concat).toList());
        edits.forEach((path, edit) -> assertThat(project.resolve(path))
                .content()
                .containsSubsequence("<<<<<<< yours", edit, "=======", ">>>>>>> firn"));
    }

    @Test
    void anEditToAFileThatIsGeneratedNowOutlastsNewSql() throws Exception {
        release("0.1.0");
        edit(REPEATABLE + "R__310_merge_customer_files.sql", "\nbegin\n", "\nbegin\n    call ops.our_audit();\n");
        edit("migrations/versioned/V002__create_schemas.sql", "-- The three", "-- Our three");
        String deployed = read("migrations/versioned/V002__create_schemas.sql");
        commit();

        assertThat(upgrade().out()).contains("R__310_merge_customer_files.sql is kept by hand", "may be deployed");

        firn(project, "new", "sql");
        assertThat(read(REPEATABLE + "4_merge/R__310_merge_customer_files.sql")).contains("our_audit");
        assertThat(read("migrations/versioned/V002__create_schemas.sql")).isEqualTo(deployed);
    }

    @Test
    void aProjectRemembersItsBaseAndItsOptionsForTheNextRelease() throws Exception {
        firn("init", "--empty", "--ci", "github", project.toString());
        // As a release would have left it that lacked the newest versioned file and had another README.
        MergeBase written = MergeBase.of(project);
        String newest = written.files().keySet().stream()
                .filter(path -> path.startsWith("migrations/versioned/"))
                .reduce((first, second) -> second)
                .orElseThrow();
        written.files().remove(newest);
        move(newest, "migrations/versioned/V040__ours.sql");
        write("migrations/versioned/V040__ours.sql", "create table silver.ours (n int);\n");
        written.files().put("README.md", "Older\n".getBytes(UTF_8));
        write("README.md", "Older\n");
        Files.write(project.resolve(MergeBase.PATH), written.packed());
        commit();

        assertThat(upgrade().exit()).isZero();

        String renumbered = newest.replaceFirst("V\\d+", "V041");
        assertThat(project.resolve(renumbered)).exists();
        assertThat(read("README.md")).contains(".github/workflows/firn.yml");
        assertThat(project.resolve(".gitlab-ci.yml")).doesNotExist();
        assertThat(project.resolve("samples")).doesNotExist();
        // A merge of two branches may renumber it again.
        move(renumbered, renumbered.replace("V041", "V042"));
        commit();
        assertThat(upgrade("--ci", "gitlab").exit()).isZero();
        assertThat(git("status", "--porcelain").lines())
                .containsExactlyInAnyOrder(
                        " D .github/workflows/firn.yml", " M .mvn/firn.base", " M README.md", "?? .gitlab-ci.yml");
    }

    @Test
    void refusesWhatGitCouldNotUndoAndWhatItCannotPlace() throws Exception {
        assertRefused("not those of an earlier `firn init`");
        release("0.2.0-empty");
        assertRefused("not in a git repository");
        commit();
        write("notes.txt", "Mine");
        assertRefused("uncommitted changes");
        write(".gitignore", "*.jar\n");
        write(".mvn/firn.jar", "The earlier program");
        commit();
        assertRefused("git ignores");
        write(MergeBase.PATH, "Damaged");
        assertRefused("is damaged");
        Files.write(project.resolve(MergeBase.PATH), new MergeBase("99.0.0", true, "gitlab", new TreeMap<>()).packed());
        assertRefused("this is the older");
    }

    private void assertRefused(String reason) throws IOException {
        Map<String, String> before = files(project);
        Outcome outcome = upgrade();
        assertThat(outcome.err()).contains(reason);
        assertThat(outcome.exit()).isEqualTo(2);
        assertThat(files(project)).isEqualTo(before);
    }

    private Outcome upgrade(String... options) {
        return firn(
                project,
                Stream.concat(Stream.of("upgrade", "--no-rehearsal"), Stream.of(options))
                        .toArray(String[]::new));
    }

    private void release(String name) throws IOException {
        unzip("/dev/firn/upgrade/" + name + ".zip");
        Files.delete(project.resolve("init.toml"));
    }

    /** The feeds payments and stock, and columns of several kinds in orders, customers and payments. */
    private void releaseWithFeedsAndColumns() throws IOException {
        release("0.2.0");
        unzip("/formats/2-feeds-and-columns.zip");
    }

    private void unzip(String resource) throws IOException {
        Map<String, byte[]> files = new TreeMap<>();
        try (InputStream stream = getClass().getResourceAsStream(resource);
                ZipInputStream zip = new ZipInputStream(stream)) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                files.put(entry.getName(), zip.readAllBytes());
            }
        }
        Bundle.write(files, project);
    }

    /** A digest of each, by its path. */
    private static Map<String, String> files(Path root) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.filter(Files::isRegularFile).toList()) {
                if (!path.startsWith(root.resolve(".git"))) {
                    files.put(
                            root.relativize(path).toString(),
                            UUID.nameUUIDFromBytes(Files.readAllBytes(path)).toString());
                }
            }
        }
        return files;
    }

    private String read(String path) throws IOException {
        return Files.readString(project.resolve(path));
    }

    private void write(String path, String text) throws IOException {
        Bundle.write(Map.of(path, text.getBytes(UTF_8)), project);
    }

    private void move(String from, String to) throws IOException {
        write(to, read(from));
        Files.delete(project.resolve(from));
    }

    /** At its first occurrence. */
    private void edit(String path, String from, String to) throws IOException {
        String text = read(path);
        assertThat(text).contains(from);
        write(path, text.substring(0, text.indexOf(from)) + to + text.substring(text.indexOf(from) + from.length()));
    }

    private void commit() throws Exception {
        git("init", "--quiet");
        git("add", "--all");
        git("-c", "user.name=Owner", "-c", "user.email=owner@example.com", "commit", "--quiet", "-m", "Ours");
    }

    private String git(String... arguments) throws Exception {
        List<String> command =
                Stream.concat(Stream.of("git"), Stream.of(arguments)).toList();
        Process git = new ProcessBuilder(command)
                .directory(project.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(git.getInputStream().readAllBytes(), UTF_8);
        assertThat(git.waitFor()).as(output).isZero();
        return output;
    }
}
