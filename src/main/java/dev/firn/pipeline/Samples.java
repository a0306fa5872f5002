package dev.firn.pipeline;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A project's sample files: a folder for each step, in which {@code <feed>-<anything>.csv} belongs to that feed. */
public final class Samples {
    private Samples() {}

    /** One file, and the feed that it is loaded into. */
    public record Sample(String feed, Path path) {}

    /** The steps in name order, each with its files in name order. */
    public static List<List<Sample>> steps(Path folder) {
        return list(folder, Files::isDirectory).stream()
                .map(step -> list(step, file -> file.toString().endsWith(".csv")).stream()
                        .map(file -> new Sample(file.getFileName().toString().split("[-.]", 2)[0], file))
                        .toList())
                .toList();
    }

    private static List<Path> list(Path folder, Predicate<Path> wanted) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(wanted).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
