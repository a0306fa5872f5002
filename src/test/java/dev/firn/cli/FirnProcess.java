package dev.firn.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A command in a JVM of its own, with its own temporary folder unless TMPDIR is given. Closing it kills it. */
final class FirnProcess implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Path folder;
    private final Process process;

    FirnProcess(Path project, String... arguments) throws IOException {
        this(Map.of(), project, arguments);
    }

    FirnProcess(Map<String, String> variables, Path project, String... arguments) throws IOException {
        folder = Files.createTempDirectory(project, "process");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir="
                        + variables.getOrDefault(
                                "TMPDIR",
                                Files.createDirectory(temporaryFolder()).toString()),
                Firn.class.getName()));
        command.addAll(List.of(arguments));
        command.addAll(List.of("--project", project.toString()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        // These run on all cores, as a user's commands do.
        builder.environment().remove("FIRN_THREADS");
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.environment().putAll(variables);
        process = builder.start();
    }

    long pid() {
        return process.pid();
    }

    Path temporaryFolder() {
        return folder.resolve("tmp");
    }

    String out() {
        return read("out");
    }

    String err() {
        return read("err");
    }

    /** Waits for a sign from the process, and fails if it ends without giving it. */
    void await(BooleanSupplier sign) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (boolean alive = true; !sign.getAsBoolean(); alive = process.isAlive()) {
            if ((!alive && !sign.getAsBoolean()) || System.nanoTime() > deadline) {
                throw new AssertionError("The awaited moment never came:\n" + out() + err());
            }
            LockSupport.parkNanos(500_000);
        }
    }

    Outcome finish() throws InterruptedException {
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new AssertionError("The command hangs:\n" + out() + err());
        }
        return new Outcome(process.exitValue(), out(), err());
    }

    /** SIGTERM. */
    Outcome stop() throws InterruptedException {
        process.destroy();
        return finish();
    }

    /** SIGKILL. */
    Outcome kill() throws InterruptedException {
        process.destroyForcibly();
        return finish();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private String read(String name) {
        try {
            return Files.readString(folder.resolve(name));
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }
}
