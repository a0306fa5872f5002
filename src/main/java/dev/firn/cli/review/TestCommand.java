package dev.firn.cli.review;

import dev.firn.failure.Failure;
import dev.firn.local.api.Result;
import dev.firn.project.Environment;
import dev.firn.review.base.Throwaway;
import dev.firn.sqltest.JunitXml;
import dev.firn.sqltest.ProjectTests;
import dev.firn.sqltest.ProjectTests.TestResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "test",
        description = "Run the project's .sqltest files, each on a fresh deploy to the local engine.",
        footer = {
            "  firn test",
            "  firn test src/test/sql/gold.sqltest",
            "  firn test --format junit --output report.xml"
        })
final class TestCommand extends ReviewCommand {
    enum TestFormat {
        TEXT,
        JUNIT
    }

    @Parameters(paramLabel = "PATH", description = "Files or folders. Default: " + ProjectTests.FOLDER + ".")
    private List<Path> places = new ArrayList<>();

    @Option(names = "--format", paramLabel = "FORMAT", description = "text or junit. Default: text.")
    private TestFormat format = TestFormat.TEXT;

    @Override
    protected Result review(Throwaway scratch) {
        Environment environment = environment();
        Path root = environment.project().root();
        List<Path> files = places.isEmpty()
                ? ProjectTests.find(root.resolve(ProjectTests.FOLDER))
                : places.stream()
                        .flatMap(place -> named(Files.exists(place) ? place : root.resolve(place)).stream())
                        .toList();
        List<TestResult> results = files.isEmpty() ? List.of() : ProjectTests.run(environment, files, scratch);
        String text = text(results);
        return new Result(
                results.stream().allMatch(result -> result.failure().isEmpty()),
                format == TestFormat.TEXT ? text : JunitXml.render(results),
                text);
    }

    private static List<Path> named(Path place) {
        List<Path> files = ProjectTests.find(place);
        if (files.isEmpty()) {
            throw Failure.badInput("no-tests", "there is no .sqltest file at " + place + ".", "Check the path.");
        }
        return files;
    }

    private static String text(List<TestResult> results) {
        if (results.isEmpty()) {
            return "There is no .sqltest file under " + ProjectTests.FOLDER + ", so nothing was tested.\n";
        }
        StringBuilder text = new StringBuilder();
        results.forEach(result -> text.append(result.failure().isEmpty() ? "passed  " : "FAILED  ")
                .append(result.name())
                .append('\n'));
        List<String> failures =
                results.stream().flatMap(result -> result.failure().stream()).toList();
        failures.forEach(failure -> text.append('\n').append(failure).append('\n'));
        return text + "\n%d passed, %d failed\n".formatted(results.size() - failures.size(), failures.size());
    }

    @Override
    protected String failure(String message) {
        return format == TestFormat.TEXT
                ? message + "\n"
                : JunitXml.render(List.of(new TestResult("firn test", Duration.ZERO, Optional.of(message))));
    }
}
