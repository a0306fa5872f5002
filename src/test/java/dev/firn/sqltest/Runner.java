package dev.firn.sqltest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.cli.Outcome;
import dev.firn.intake.Progress;
import dev.firn.local.api.EngineException;
import dev.firn.pipeline.load.FeedLoader;
import dev.firn.sql.Quoting;
import dev.firn.sql.Script;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Rows;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;

/** Runs one file's records in a sandbox, over JDBC. */
final class Runner {
    private static final Pattern ORDER_BY = Pattern.compile("(?i)\\border\\s+by\\b");
    private static final Duration TASK_PATIENCE = Duration.ofMinutes(3);

    private final Sandbox sandbox;
    private final Path scratch;
    private String sessionName = "main";

    private Runner(Sandbox sandbox, Path scratch) {
        this.sandbox = sandbox;
        this.scratch = scratch;
    }

    static void run(SqlFile file, Sandbox sandbox, Path scratch) throws IOException {
        Runner runner = new Runner(sandbox, scratch);
        try {
            sandbox.createDatabase();
            for (Step step : file.steps()) {
                runner.runAndExplain(step);
            }
        } finally {
            sandbox.dropDatabase();
        }
    }

    private void runAndExplain(Step step) throws IOException {
        try {
            run(step);
        } catch (AssertionError | RuntimeException failure) {
            String code = failure instanceof WarehouseException refusal ? "error " + refusal.errorCode() + ": " : "";
            AssertionError explained = new AssertionError(
                    step.place() + ": " + code + failure.getMessage() + "\n\n" + step.body() + translation());
            explained.setStackTrace(new StackTraceElement[0]);
            throw explained;
        }
    }

    private String translation() {
        try {
            return session()
                    .queryOne("select system$duckdb_sql() as translation")
                    .optionalText("translation")
                    .map(sql -> "\n\nDuckDB was given:\n" + sql)
                    .orElse("");
        } catch (WarehouseException notTheLocalEngine) {
            return "";
        }
    }

    private Warehouse session() {
        return sandbox.session(sessionName);
    }

    private void run(Step step) throws IOException {
        switch (step.kind()) {
            case STATEMENT ->
                Script.split(step.body()).forEach(piece -> session().execute(piece.text()));
            case QUERY, SHOW -> compareRows(step);
            case ERROR -> expectError(step, Integer.parseInt(step.argument()));
            case UNSUPPORTED -> {
                if (sandbox.environment().isLocal()) {
                    expectError(step, EngineException.UNSUPPORTED);
                }
            }
            case STAGE -> stage(step);
            case SESSION -> sessionName = step.argument();
            case RUN_TASK -> runTask(step.argument());
            case MIGRATE -> migrate();
            case LOAD -> load(step);
        }
    }

    private void compareRows(Step step) {
        Rows result = session().run(step.body());
        Grid expected = Grid.parse(step.expected());
        boolean show = step.kind() == Step.Kind.SHOW;
        Grid found = show ? Grid.select(result, expected.labels()) : Grid.of(result);
        if (step.argument().equals("unordered")) {
            found.sorted().requireEqualTo(expected.sorted());
        } else if (!show
                && expected.rows().size() > 1
                && !ORDER_BY.matcher(step.body()).find()) {
            throw new AssertionError("several rows need an order by, or the record 'query unordered'");
        } else {
            found.requireEqualTo(expected);
        }
    }

    private void expectError(Step step, int code) {
        String fragment = String.join("\n", step.expected());
        try {
            session().execute(step.body());
        } catch (WarehouseException refusal) {
            if (refusal.errorCode() == code && refusal.getMessage().contains(fragment)) {
                return;
            }
            throw new AssertionError("expected error %06d with '%s', but got %06d: %s"
                    .formatted(code, fragment, refusal.errorCode(), refusal.getMessage()));
        }
        throw new AssertionError("expected error %06d, but the statement succeeded".formatted(code));
    }

    private void stage(Step step) throws IOException {
        int slash = step.argument().lastIndexOf('/');
        Path file = write(step.argument().substring(slash + 1), step);
        String url = "file://" + file.toAbsolutePath().toString().replace(File.separatorChar, '/');
        Row result = session()
                .queryOne("put " + Quoting.literal(url) + " " + step.argument().substring(0, slash + 1)
                        + " auto_compress = false overwrite = true");
        if (!result.text("status").equals("UPLOADED")) {
            throw new AssertionError("PUT answered " + result.values());
        }
    }

    private Path write(String name, Step step) throws IOException {
        Path file = scratch.resolve(name);
        try (OutputStream plain = Files.newOutputStream(file);
                OutputStream output = name.endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
            output.write(step.fileText().getBytes(UTF_8));
        }
        return file;
    }

    private void load(Step step) throws IOException {
        String[] feedAndName = step.argument().split(" ", 2);
        new FeedLoader(session(), Progress.NONE).load(feedAndName[0], List.of(write(feedAndName[1], step)));
    }

    private void migrate() throws IOException {
        Outcome outcome = Outcome.firn(
                sandbox.project(), "migrate", "--env", sandbox.environment().name());
        if (outcome.exit() != 0) {
            throw new AssertionError(outcome.err());
        }
    }

    /** EXECUTE TASK only asks for a run, so the history is watched until a new run is there and none is under way. */
    private void runTask(String task) {
        List<String> before = runs().stream().map(Runner::identity).toList();
        session().execute("execute task " + task);
        Duration pause = Duration.ofMillis(Long.parseLong(
                sandbox.environment().placeholder("poll_milliseconds").orElse("1000")));
        List<Row> previous = List.of();
        for (long start = System.nanoTime(); System.nanoTime() - start < TASK_PATIENCE.toNanos(); ) {
            List<Row> runs = runs().stream()
                    .filter(run -> !before.contains(identity(run)))
                    .toList();
            boolean ended = !runs.isEmpty()
                    && runs.stream().noneMatch(run -> run.text("state").matches("SCHEDULED|EXECUTING"));
            // A child may be scheduled a moment after its parent ends, so two looks must agree.
            if (ended && runs.equals(previous)) {
                runs.forEach(Runner::requireNoFailure);
                return;
            }
            previous = runs;
            LockSupport.parkNanos(pause.toNanos());
        }
        throw new AssertionError(task + " did not finish within " + TASK_PATIENCE);
    }

    private List<Row> runs() {
        return session().query("""
                select name, run_id, state, error_message
                from table(information_schema.task_history(result_limit => 10000))
                where database_name = current_database() and scheduled_from = 'EXECUTE TASK'
                order by run_id, name""");
    }

    private static String identity(Row run) {
        return run.text("name") + " " + run.text("run_id");
    }

    private static void requireNoFailure(Row run) {
        if (!run.text("state").matches("SUCCEEDED|SKIPPED")) {
            throw new AssertionError(run.text("name") + " ended as " + run.text("state") + ": "
                    + run.optionalText("error_message").orElse(""));
        }
    }
}
