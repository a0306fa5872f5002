package dev.firn.gate;

import dev.firn.review.lint.Finding;
import dev.firn.review.lint.LintReport;
import dev.firn.review.plan.Plan;
import dev.firn.review.rehearsal.FileLine;
import dev.firn.review.rehearsal.RehearsalReport;
import dev.firn.review.rehearsal.RehearsalReport.Fault;
import dev.firn.review.report.Document;
import dev.firn.review.report.Report;
import dev.firn.schema.Names;
import dev.firn.sqltest.ProjectTests.TestResult;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The gate's one verdict, with what to do first.
 *
 * @param faults all that fails it besides lint and the tests
 * @param unreached how many tests the change cannot make fail
 */
public record CheckReport(
        Plan plan,
        LintReport lint,
        List<Fault> faults,
        List<TestResult> tests,
        int unreached,
        Optional<RehearsalReport> rehearsal,
        List<String> notes)
        implements Report {
    private static final int MOST_FAILURES = 10;
    private static final Pattern TEST_PLACE = Pattern.compile(":(\\d{1,9}): ");

    /** In the order of the steps. */
    public List<Fault> failures() {
        List<Fault> all = new ArrayList<>();
        ofLint().forEach(all::add);
        all.addAll(faults);
        tests.forEach(test -> test.failure().ifPresent(failure -> {
            Matcher place = TEST_PLACE
                    .matcher(failure)
                    .region(Math.min(test.name().length(), failure.length()), failure.length());
            boolean hasLine = place.lookingAt();
            all.add(new Fault(
                    "test",
                    new FileLine(test.name(), hasLine ? Integer.parseInt(place.group(1)) : 1),
                    hasLine ? failure.substring(place.end()) : failure));
        }));
        return all;
    }

    private Stream<Fault> ofLint() {
        return lint.findings().stream()
                .map(finding -> new Fault(
                        finding.rule(),
                        new FileLine(finding.path(), finding.line()),
                        finding.lines().stream()
                                .skip(1)
                                .map(line -> line.substring(2))
                                .collect(Collectors.joining("\n"))));
    }

    @Override
    public boolean passed() {
        return failures().isEmpty();
    }

    private String verdict() {
        if (!passed()) {
            return failures().stream().map(Fault::stage).distinct().collect(Collectors.joining(", ", "failed (", ")"));
        }
        return rehearsal
                        .map(RehearsalReport::verdict)
                        .orElse(plan.steps().isEmpty() ? "passed, nothing to deploy" : "passed")
                + (plan.stopped().isEmpty() ? "" : "; it stops " + plan.environment());
    }

    @Override
    public Document document() {
        Document document =
                new Document().foldingTables().title("Check: " + verdict()).paragraph(plan.comparison(), summary());
        describe(document, "What to do", failures());

        rehearsal.ifPresent(report -> report.describeResults(document));
        if (!plan.steps().isEmpty()
                || !plan.settings().isEmpty()
                || !plan.others().isEmpty()) {
            plan.describeDeploy(
                    document,
                    (name, aspect) -> rehearsal
                            .filter(report -> report.tells(name, aspect))
                            .isPresent());
        }
        rehearsal.ifPresentOrElse(report -> report.describeLimits(document, notes), () -> {
            if (!notes.isEmpty()) {
                document.section("Not checked").bullets(notes);
            }
        });
        return plan.sql().isEmpty() ? document : document.listing("The statements that change something", plan.sql());
    }

    private static void describe(Document document, String heading, List<Fault> faults) {
        if (!faults.isEmpty()) {
            document.section(heading);
            faults.stream().limit(MOST_FAILURES).forEach(fault -> fault.describe(document));
            document.folded(
                    "and %d more".formatted(faults.size() - MOST_FAILURES),
                    faults.stream()
                            .skip(MOST_FAILURES)
                            .map(fault -> "%s, %s: %s"
                                    .formatted(
                                            fault.stage(),
                                            fault.place(),
                                            fault.message().replace('\n', ' ')))
                            .toList());
        }
    }

    private String summary() {
        long failed = tests.stream().filter(test -> test.failure().isPresent()).count();
        return plan.summary()
                + (tests.isEmpty()
                        ? ""
                        : " · %d of %s passed".formatted(tests.size() - failed, Names.count(tests.size(), "test")))
                + (unreached == 0 ? "" : " · %s out of the change's reach".formatted(Names.count(unreached, "test")));
    }

    @Override
    public JsonNode json() {
        ObjectNode report =
                JsonMapper.shared().createObjectNode().put("passed", passed()).put("verdict", verdict());
        ArrayNode failures = report.putArray("failures");
        failures().forEach(fault -> fault.describe(failures.addObject()));
        report.set("lint", lint.json());
        report.set("plan", plan.json());
        ArrayNode results = report.putArray("tests");
        tests.forEach(test -> results.addObject()
                .put("name", test.name())
                .put("failure", test.failure().orElse(null)));
        report.put("tests_not_reached", unreached)
                .set("rehearsal", rehearsal.map(RehearsalReport::json).orElse(null));
        notes.forEach(report.putArray("not_checked")::add);
        return report;
    }

    /** Lint's findings, and each other failure as one, for a merge request to show on their lines. */
    public LintReport findings() {
        return lint.with(failures().stream()
                .skip(lint.findings().size())
                .map(fault -> {
                    List<String> lines = fault.message().strip().lines().toList();
                    return new Finding(
                            fault.stage().replace(' ', '-'),
                            fault.place().path(),
                            fault.place().line(),
                            1,
                            lines.get(0),
                            Optional.empty(),
                            String.join(" ", lines.subList(1, lines.size())),
                            "",
                            UUID.nameUUIDFromBytes(
                                            (fault.stage() + fault.place().path() + lines.get(0))
                                                    .getBytes(StandardCharsets.UTF_8))
                                    .toString(),
                            Optional.empty());
                })
                .toList());
    }
}
