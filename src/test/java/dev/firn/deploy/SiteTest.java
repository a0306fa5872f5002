package dev.firn.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.local.driver.LocalDriver;
import dev.firn.project.Environment;
import dev.firn.project.Project;
import dev.firn.warehouse.Task;
import dev.firn.warehouse.Tasks;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A project with the shipped settings and no migrations yet, on a warehouse of its own. */
abstract class SiteTest {
    /** Rows go from {@code landed} through a stream to {@code merged}; a child task follows the root. */
    static final String PIPELINE = """
            create table if not exists ops.landed (n number);
            create table if not exists ops.merged (n number);
            create stream if not exists ops.arrivals on table ops.landed append_only = true;
            create task if not exists ops.root schedule = '5 MINUTES' suspend_task_after_num_failures = 1
                as insert into ops.merged (n) select n from ops.arrivals;
            create task if not exists ops.child after ops.root as select 1;
            """;

    @TempDir
    Path folder;

    Warehouse warehouse;

    /** The logins and statements of the last command. */
    final List<String> sent = new CopyOnWriteArrayList<>();

    @BeforeEach
    final void openSite() throws IOException {
        write("env/common.toml", Files.readString(Path.of("env/common.toml")));
        write("env/local.toml", Files.readString(Path.of("env/local.toml")));
        // The tests' tasks are serverless, and some tests play another team.
        write("env/bootstrap.sql", Files.readString(Path.of("env/bootstrap.sql")) + """
                use role accountadmin;
                grant execute managed task, create database, create role on account to role firn_dev_deployer;
                """);
        Files.createDirectories(folder.resolve("migrations/versioned"));
        Files.createDirectories(folder.resolve("migrations/repeatable"));
        warehouse = Warehouse.connect(environment());
        edit("env/local.toml", LocalDriver.class.getName(), WatchedDriver.class.getName());
        // Long enough that no renewal turns up in a count of statements.
        set("lock_lease_seconds", "600");
        set("poll_milliseconds", "10");
        watch(statement -> {});
    }

    @AfterEach
    final void closeSite() {
        WatchedDriver.BY_URL.remove(environment().url());
        warehouse.close();
    }

    final Environment environment() {
        return Project.at(folder).environment("local");
    }

    /** Applies to connections opened from now on. */
    final void watch(WatchedDriver.Watcher watcher) {
        WatchedDriver.BY_URL.put(environment().url(), statement -> {
            sent.add(statement);
            watcher.before(statement);
        });
    }

    final Path migration(String name, String sql) throws IOException {
        return write("migrations/" + (name.startsWith("V") ? "versioned/" : "repeatable/") + name + ".sql", sql);
    }

    final void set(String placeholder, String value) throws IOException {
        String others =
                Files.readString(folder.resolve("env/local.toml")).replaceAll("(?m)^" + placeholder + " = .*\n", "");
        write("env/local.toml", others + placeholder + " = '" + value + "'\n");
    }

    final Outcome firn(String... arguments) {
        sent.clear();
        return Outcome.firn(folder, arguments);
    }

    final Outcome succeeds(String... arguments) {
        Outcome outcome = firn(arguments);
        assertThat(outcome.exit()).as(outcome.err()).isZero();
        return outcome;
    }

    /** Adds a migration and deploys it. Returns what the deploy said as it went. */
    final String deploy(String name, String sql) throws IOException {
        migration(name, sql);
        return succeeds("migrate").err();
    }

    /** Runs a command that must exit 3, and returns its message. */
    final String stops(String... arguments) {
        Outcome outcome = firn(arguments);
        assertThat(outcome.exit()).as(outcome.err()).isEqualTo(3);
        return outcome.err();
    }

    final List<String> started() {
        return Tasks.list(warehouse, List.of()).stream()
                .filter(Task::started)
                .map(task -> task.name().display())
                .toList();
    }

    final List<String> column(String query) {
        return warehouse.query(query).stream()
                .map(row -> row.optionalText(row.columns().get(0)).orElse("NULL"))
                .toList();
    }

    final void pass(int seconds) {
        warehouse.execute("call system$advance_clock(" + seconds + ")");
    }

    final void edit(String name, String old, String replacement) throws IOException {
        String text = Files.readString(folder.resolve(name));
        assertThat(text).contains(old);
        write(name, text.replace(old, replacement));
    }

    final Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }
}
