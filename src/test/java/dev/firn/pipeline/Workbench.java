package dev.firn.pipeline;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.cli.Outcome;
import dev.firn.deploy.Deployed;
import dev.firn.intake.Progress;
import dev.firn.intake.ReadOptions;
import dev.firn.pipeline.load.FeedLoader;
import dev.firn.project.Environment;
import dev.firn.sql.Quoting;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A deployed copy of the shipped project, to load files into, edit and break. */
final class Workbench implements AutoCloseable {
    static final String HEADER = "order_id,customer_id,sku,ordered_at,status,amount,updated_at,is_deleted\n";

    private final Path folder;
    private final Environment environment;
    private final Warehouse warehouse;
    private int landed;

    Workbench(Path folder) {
        this.folder = folder;
        this.environment = Deployed.copyInto(folder);
        this.warehouse = Warehouse.connect(environment);
    }

    /** The SQL examples on a page of the manual, in order. */
    static List<String> examples(String page) {
        return examples(page, "sql");
    }

    static List<String> examples(String page, String language) {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(read(Path.of("docs", page)))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    Warehouse warehouse() {
        return warehouse;
    }

    Path path(String relative) {
        return folder.resolve(relative);
    }

    Outcome firn(String... arguments) {
        return Outcome.firn(folder, arguments);
    }

    /** Runs a command that must succeed, and returns what it printed. */
    String ok(String... arguments) {
        Outcome outcome = firn(arguments);
        assertThat(outcome.exit()).as(outcome.out() + outcome.err()).isZero();
        return outcome.out();
    }

    /** Runs a command that must end with a finding, and returns what it printed. */
    String finding(String... arguments) {
        Outcome outcome = firn(arguments);
        assertThat(outcome.exit()).as(outcome.out() + outcome.err()).isEqualTo(1);
        return outcome.out();
    }

    /** Loads a file with these options, which must be accepted, and returns the summary. */
    String accepted(String name, String text, String... options) {
        return ok(loading(name, text, options));
    }

    /** Loads a file with these options, which must be refused, and returns the message. */
    String refused(String name, String text, String... options) {
        Outcome outcome = firn(loading(name, text, options));
        assertThat(outcome.exit()).as(outcome.out() + outcome.err()).isEqualTo(2);
        return outcome.err();
    }

    private String[] loading(String name, String text, String... options) {
        return Stream.concat(Stream.of("load", write("files/" + name, text).toString()), Stream.of(options))
                .toArray(String[]::new);
    }

    /** It reads the migrations, which need the placeholders of any feed that has been added since. */
    private Verifier verifier() {
        return new Verifier(warehouse, environment.project().environment(environment.name()));
    }

    void merge() {
        warehouse.run("call ops.merge_orders()");
    }

    /** What a status that must be unhealthy reports, each as its id and subject. */
    List<String> problems() {
        return JsonMapper.shared()
                .readTree(finding("status", "--format", "json"))
                .path("problems")
                .valueStream()
                .map(problem -> problem.path("id").asString() + " "
                        + problem.path("subject").asString())
                .toList();
    }

    /** Makes every later command sign in as this role. The workbench's own session stays the deployer's. */
    void signInAs(String role) {
        write("env/local.toml", read(path("env/local.toml")).replaceFirst("(?m)^role = .*", "role = \"" + role + "\""));
    }

    /** Switches on an optional folder of migrations, with the settings that it needs. */
    void addLocation(String name, String settings) {
        edit("env/common.toml", "locations = [", "locations = [\"filesystem:migrations/%s\", ".formatted(name));
        edit("env/local.toml", "[flyway.placeholders]", "[flyway.placeholders]\n" + settings);
    }

    void administer(String... statements) {
        try (Warehouse administrator = Warehouse.connect(environment.asRole("ACCOUNTADMIN"))) {
            List.of(statements).forEach(administrator::execute);
        }
    }

    /** Loads rows under {@link #HEADER}. */
    void loadOrders(String name, String rows) {
        load("orders", name, HEADER + rows);
    }

    /** Loads a file even if it was loaded before, and returns its path in the stage. */
    String load(String feed, String name, String text) {
        return new FeedLoader(warehouse, Progress.NONE)
                .load(
                        feed,
                        List.of(write("files/" + name, text)),
                        ReadOptions.DETECT.withDecimal(ReadOptions.DecimalMark.POINT),
                        true)
                .files()
                .get(0)
                .sourceFile();
    }

    /** Puts a file's rows into Bronze unconverted, as a pipe would, and returns its path. It has no quoted cell. */
    String land(String feed, String name, String text) {
        String path = "landed/%04d_%s".formatted(++landed, name);
        List<String> lines = text.lines().toList();
        String rows = IntStream.range(1, lines.size())
                .mapToObj(index -> Stream.of(lines.get(index).split(",", -1))
                        .map(cell -> cell.isEmpty() ? "null" : Quoting.literal(cell))
                        .collect(joining(", ", "(", ", '%s', %d)".formatted(path, index))))
                .collect(joining(", "));
        warehouse.execute(
                "insert into bronze.%s (%s, source_file, source_record) values %s".formatted(feed, lines.get(0), rows));
        return path;
    }

    void run(String... roots) {
        RunReport report = new Runner(warehouse, environment).run(List.of(roots), step -> {});
        assertThat(report.steps()).noneMatch(RunReport.Step::failed);
    }

    void verify() {
        assertThat(verifier().verify().failures()).isEmpty();
    }

    List<String> failedChecks() {
        return verifier().verify().failures().stream()
                .map(Verification.CheckResult::name)
                .toList();
    }

    Corrections corrections() {
        return new Corrections(warehouse, environment);
    }

    void advance(Duration time) {
        warehouse.run("call system$advance_clock(" + time.toSeconds() + ")");
    }

    /** Each row as its cells with a bar between them. */
    List<String> rows(String query) {
        return warehouse.query(query).stream()
                .map(Row::values)
                .map(Workbench::line)
                .toList();
    }

    long count(String relation) {
        return warehouse.queryOne("select count(*) as n from " + relation).number("n");
    }

    static String line(List<? extends @Nullable Object> cells) {
        return cells.stream()
                .map(cell -> cell instanceof BigDecimal number ? number.toPlainString() : String.valueOf(cell))
                .collect(joining("|"));
    }

    /** Replaces text that must be there, in a file of the project. */
    void edit(String file, String from, String to) {
        String text = read(path(file));
        assertThat(text).contains(from);
        write(file, text.replace(from, to));
    }

    void set(String placeholder, String value) {
        edit(
                "env/local.toml",
                "[flyway.placeholders]",
                "[flyway.placeholders]\n%s = \"%s\"".formatted(placeholder, value));
    }

    Path write(String file, String text) {
        try {
            Files.createDirectories(path(file).getParent());
            return Files.writeString(path(file), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        warehouse.close();
    }
}
