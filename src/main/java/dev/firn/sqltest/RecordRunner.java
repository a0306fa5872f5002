package dev.firn.sqltest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.firn.intake.Progress;
import dev.firn.intake.check.LoadRequest;
import dev.firn.intake.profile.Profiles;
import dev.firn.pipeline.RunReport;
import dev.firn.pipeline.Runner;
import dev.firn.pipeline.Verifier;
import dev.firn.pipeline.load.FeedLoader;
import dev.firn.sql.Quoting;
import dev.firn.sql.Script;
import dev.firn.warehouse.DynamicTables;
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
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Runs one file's records over JDBC. */
final class RecordRunner {
    private static final Pattern ORDER_BY = Pattern.compile("(?i)\\border\\s+by\\b");
    private static final Duration TASK_TIMEOUT = Duration.ofMinutes(3);

    /** The local engine's number for a statement that it does not model. */
    private static final int NOT_MODELLED = 999_001;

    private final TestSite site;
    private final Path scratch;
    private String sessionName = "main";
    private int insertions;

    private RecordRunner(TestSite site, Path scratch) {
        this.site = site;
        this.scratch = scratch;
    }

    static void run(SqlFile file, TestSite site, Path scratch) throws IOException {
        RecordRunner runner = new RecordRunner(site, scratch);
        for (TestRecord step : file.steps()) {
            runner.runAndExplain(step);
        }
    }

    private void runAndExplain(TestRecord step) throws IOException {
        try {
            run(step);
        } catch (RuntimeException failure) {
            String code = failure instanceof WarehouseException refusal ? "error " + refusal.errorCode() + ": " : "";
            throw new TestFailure((step.place() + ": " + code + failure.getMessage() + "\n\n" + step.body()).strip()
                    + site.background(sessionName));
        }
    }

    private Warehouse session() {
        return site.session(sessionName);
    }

    private void run(TestRecord step) throws IOException {
        switch (step.kind()) {
            case STATEMENT ->
                Script.split(step.body()).forEach(piece -> session().execute(piece.text()));
            case QUERY, SHOW -> compareRows(step);
            case ERROR -> expectError(step, Integer.parseInt(step.argument()));
            case UNSUPPORTED -> {
                if (site.environment().isLocal()) {
                    expectError(step, NOT_MODELLED);
                }
            }
            case STAGE -> stage(step);
            case SESSION -> sessionName = step.argument();
            case RUN_TASK -> runTask(step.argument());
            case RUN -> requireSuccess(new Runner(session(), site.environment()).run(List.of(), ignored -> {}));
            case REFRESH -> refresh(step.argument());
            case VERIFY -> verify();
            case ROWS -> insert(step);
            case SETTING -> {
                String[] nameAndValue = step.argument().split("=", 2);
                site.require(nameAndValue[0].strip(), nameAndValue[1].strip());
            }
            case MIGRATE -> site.migrate();
            case LOAD -> load(step);
        }
    }

    private void compareRows(TestRecord step) {
        Rows result = session().run(step.body());
        Grid expected = Grid.parse(step.expected());
        boolean show = step.kind() == TestRecord.Kind.SHOW;
        Grid found = show ? Grid.select(result, expected.labels()) : Grid.of(result);
        if (step.argument().equals("unordered")) {
            found.sorted().requireEqualTo(expected.sorted());
        } else if (!show
                && expected.rows().size() > 1
                && !ORDER_BY.matcher(step.body()).find()) {
            throw new TestFailure("several rows need an order by, or the record 'query unordered'");
        } else {
            found.requireEqualTo(expected);
        }
    }

    private void expectError(TestRecord step, int code) {
        String fragment = String.join("\n", step.expected());
        try {
            session().execute(step.body());
        } catch (WarehouseException refusal) {
            if (refusal.errorCode() == code && refusal.getMessage().contains(fragment)) {
                return;
            }
            throw new TestFailure("expected error %06d with '%s', but got %06d: %s"
                    .formatted(code, fragment, refusal.errorCode(), refusal.getMessage()));
        }
        throw new TestFailure("expected error %06d, but the statement succeeded".formatted(code));
    }

    private void stage(TestRecord step) throws IOException {
        int slash = step.argument().lastIndexOf('/');
        Path file = write(step.argument().substring(slash + 1), step);
        String url = "file://" + file.toAbsolutePath().toString().replace(File.separatorChar, '/');
        Row result = session()
                .queryOne("put " + Quoting.literal(url) + " " + step.argument().substring(0, slash + 1)
                        + " auto_compress = false overwrite = true");
        if (!result.text("status").equals("UPLOADED")) {
            throw new TestFailure("PUT answered " + result.values());
        }
    }

    private Path write(String name, TestRecord step) throws IOException {
        Path file = scratch.resolve(name);
        try (OutputStream plain = Files.newOutputStream(file);
                OutputStream output = name.endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
            output.write(step.fileText().getBytes(UTF_8));
        }
        return file;
    }

    private void load(TestRecord step) throws IOException {
        String[] feedAndName = step.argument().split(" ", 2);
        LoadRequest request =
                LoadRequest.of(Profiles.ofProject(site.environment().project().root()), feedAndName[0]);
        new FeedLoader(session(), Progress.NONE)
                .load(feedAndName[0], List.of(write(feedAndName[1], step)), request, true);
    }

    private void insert(TestRecord step) {
        List<List<Optional<String>>> lines =
                step.body().lines().map(Grid::values).toList();
        List<String> columns =
                lines.get(0).stream().map(name -> name.orElse("NULL")).toList();
        if (lines.size() < 2 || lines.stream().anyMatch(line -> line.size() != columns.size())) {
            throw new TestFailure("the record needs a header, and rows with a cell for each of its columns");
        }
        RowOrigins lineage = RowOrigins.lackedBy(session(), step.argument(), columns);
        String file = "rows-%04d.csv".formatted(++insertions);
        String rows = IntStream.range(1, lines.size())
                .mapToObj(index -> Stream.concat(
                                lines.get(index).stream()
                                        .map(cell -> cell.map(Quoting::literal).orElse("null")),
                                lineage.values(file, index + 1))
                        .collect(joining(", ", "(", ")")))
                .collect(joining(", "));
        session()
                .execute("insert into %s (%s) values %s"
                        .formatted(
                                step.argument(),
                                Stream.concat(columns.stream(), lineage.columns().stream())
                                        .collect(joining(", ")),
                                rows));
    }

    private void refresh(String table) {
        List<String> tables = table.isEmpty()
                ? DynamicTables.list(session(), List.of()).stream()
                        .map(each -> each.name().sql())
                        .toList()
                : List.of(table);
        tables.forEach(name -> session().execute("alter dynamic table " + name + " refresh"));
    }

    private static void requireSuccess(RunReport report) {
        report.steps().stream().filter(RunReport.Step::failed).findFirst().ifPresent(failed -> {
            throw new TestFailure(failed.name().display() + " failed: " + failed.detail());
        });
    }

    private void verify() {
        new Verifier(session(), site.environment())
                .verify().failures().stream().findFirst().ifPresent(check -> {
                    throw new TestFailure(check.name() + " failed: " + check.remedy());
                });
    }

    /** EXECUTE TASK only asks for a run, so the history is watched until a new run is there and none is under way. */
    private void runTask(String task) {
        List<String> before = runs().stream().map(RecordRunner::identity).toList();
        session().execute("execute task " + task);
        Duration pause = site.environment().deploySettings().poll();
        List<Row> previous = List.of();
        for (long start = System.nanoTime(); System.nanoTime() - start < TASK_TIMEOUT.toNanos(); ) {
            List<Row> runs = runs().stream()
                    .filter(run -> !before.contains(identity(run)))
                    .toList();
            boolean ended = !runs.isEmpty()
                    && runs.stream().noneMatch(run -> run.text("state").matches("SCHEDULED|EXECUTING"));
            // A child may be scheduled a moment after its parent ends, so two looks must agree.
            if (ended && runs.equals(previous)) {
                runs.forEach(RecordRunner::requireNoFailure);
                return;
            }
            previous = runs;
            LockSupport.parkNanos(pause.toNanos());
        }
        throw new TestFailure(task + " did not finish within " + TASK_TIMEOUT);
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
            throw new TestFailure(run.text("name") + " ended as " + run.text("state") + ": "
                    + run.optionalText("error_message").orElse(""));
        }
    }
}
