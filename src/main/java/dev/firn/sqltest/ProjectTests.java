package dev.firn.sqltest;

import dev.firn.deploy.Deployer;
import dev.firn.failure.Secrets;
import dev.firn.project.Environment;
import dev.firn.review.base.Throwaway;
import dev.firn.review.rehearsal.BackgroundTask;
import dev.firn.review.rehearsal.Sandbox;
import dev.firn.warehouse.Warehouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Runs a project's test files. They share one deploy to the local engine, and each gets a copy of it. */
public final class ProjectTests {
    public static final String FOLDER = "src/test/sql";

    private static final long LARGEST_FILE = 10_000_000;

    /** How one file went. */
    public record TestResult(String name, Duration time, Optional<String> failure) {}

    private ProjectTests() {}

    /** The test files at or below a path, in name order. */
    public static List<Path> find(Path place) {
        if (!Files.isDirectory(place)) {
            return Files.exists(place) ? List.of(place) : List.of();
        }
        try (Stream<Path> paths = Files.walk(place)) {
            return paths.filter(path -> path.toString().endsWith(".sqltest"))
                    .sorted()
                    .toList();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public static List<TestResult> run(Environment environment, List<Path> files, Throwaway scratch) {
        Path deployed = scratch.folder("deployed");
        new Deployer(Sandbox.environment(environment, deployed), line -> {}).migrate();
        return run(environment, files, () -> scratch.copyOf(deployed, "test"), scratch);
    }

    /** Files run side by side and begin in their order, each in the folder of a deployed warehouse of its own. */
    public static List<TestResult> run(
            Environment environment, List<Path> files, Supplier<Path> copies, Throwaway scratch) {
        ExecutorService workers =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
        List<BackgroundTask<TestResult>> tasks = files.stream()
                .map(file -> new BackgroundTask<>(
                        workers, () -> run(environment, file, copies.get(), scratch.folder("files"))))
                .toList();
        workers.shutdown();
        tasks.forEach(BackgroundTask::close);
        return tasks.stream().map(BackgroundTask::result).toList();
    }

    private static TestResult run(Environment environment, Path file, Path warehouse, Path scratch) {
        String name = environment.project().display(file.toAbsolutePath().normalize());
        long start = System.nanoTime();
        Optional<String> failure = Optional.empty();
        try (DeployedCopy site = new DeployedCopy(Sandbox.environment(environment, warehouse))) {
            if (Files.size(file) > LARGEST_FILE) {
                throw new TestFailure(name + ": a test file may have at most 10 MB");
            }
            RecordRunner.run(SqlFile.parse(name, Files.readString(file)), site, scratch);
        } catch (TestFailure found) {
            failure = Optional.of(String.valueOf(found.getMessage()));
        } catch (CharacterCodingException notText) {
            failure = Optional.of(name + ": it is not UTF-8 text. Save it as UTF-8");
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
        return new TestResult(name, Duration.ofNanos(System.nanoTime() - start), failure.map(Secrets::hide));
    }

    private static final class DeployedCopy implements TestSite, AutoCloseable {
        private final Map<String, Warehouse> sessions = new HashMap<>();
        private Environment environment;

        DeployedCopy(Environment environment) {
            this.environment = environment;
        }

        @Override
        public Environment environment() {
            return environment;
        }

        @Override
        public void require(String placeholder, String value) {
            if (!environment.placeholder(placeholder).orElse("").equals(value)) {
                environment = environment.withPlaceholder(placeholder, value);
                new Deployer(environment, line -> {}).migrate();
            }
        }

        @Override
        public Warehouse session(String name) {
            return sessions.computeIfAbsent(name, unused -> Warehouse.connect(environment));
        }

        @Override
        public void migrate() {
            // The copy is of a finished deploy.
        }

        @Override
        public void close() {
            sessions.values().forEach(Warehouse::close);
        }
    }
}
