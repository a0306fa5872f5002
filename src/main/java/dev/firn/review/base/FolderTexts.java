package dev.firn.review.base;

import dev.firn.project.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads files to compare them with another commit's. Any bytes will do, and line ends do not count. */
public final class FolderTexts {
    private FolderTexts() {}

    /** The files at or below these paths, by their paths in the project. Hidden ones are left out, as Flyway leaves them. */
    public static SortedMap<String, String> under(Project project, List<Path> places) {
        SortedMap<String, String> texts = new TreeMap<>();
        for (Path place : places.stream().filter(Files::exists).toList()) {
            try (Stream<Path> paths = Files.walk(place)) {
                for (Path file : paths.filter(path -> Files.isRegularFile(path)
                                && !("/" + place.relativize(path))
                                        .replace('\\', '/')
                                        .contains("/."))
                        .toList()) {
                    texts.put(
                            project.display(file),
                            Files.readString(file, StandardCharsets.ISO_8859_1).replace("\r\n", "\n"));
                }
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return texts;
    }
}
