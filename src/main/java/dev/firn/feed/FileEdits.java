package dev.firn.feed;

import dev.firn.project.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The files that a command means to write. None is touched until all are known, and all are drafted before any is. */
public final class FileEdits {
    private final Project project;
    private final Map<Path, String> texts = new LinkedHashMap<>();
    private final Map<Path, Path> copies = new LinkedHashMap<>();
    private final List<Path> removals = new ArrayList<>();

    public FileEdits(Project project) {
        this.project = project;
    }

    public void create(Path file, String text) {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !isReverted(file)) {
            throw Refusals.of(
                    project.display(file) + " already exists, so nothing was written.",
                    "Choose another name, or remove it.");
        }
        texts.put(file, text);
    }

    /** Whether it is a repeatable that {@code firn revert} has emptied, and that only holds its name. */
    static boolean isReverted(Path file) {
        return String.valueOf(file.getFileName()).startsWith("R__")
                && Project.text(file)
                        .matches("-- Commit \\w+ added this file, and was reverted.*\\n(\\n|-- firn:.*\\n)*+");
    }

    /** Keeps the file's own kind of line ending. */
    public void put(Path file, String text) {
        if (!Files.exists(file) || !Project.text(file).equals(text)) {
            texts.put(file, text);
        }
    }

    /** Byte for byte, with the other's permissions. */
    public void copy(Path file, Path source) {
        copies.put(file, source);
    }

    /** With the folders that it leaves empty. */
    public void remove(Path file) {
        removals.add(file);
    }

    /** The texts that it would write, by their paths in the project. */
    public Map<String, String> texts() {
        Map<String, String> shown = new LinkedHashMap<>();
        texts.forEach((file, text) -> shown.put(project.display(file), text));
        return shown;
    }

    /** Writes them, and returns a line about each. */
    public List<String> write() {
        List<String> lines = new ArrayList<>();
        List<Path> made = new ArrayList<>();
        try {
            for (Map.Entry<Path, String> file : texts.entrySet()) {
                Path path = file.getKey();
                boolean exists = Files.exists(path);
                boolean hasCarriageReturns =
                        exists && new String(Files.readAllBytes(path), StandardCharsets.UTF_8).contains("\r\n");
                makeFolders(path.resolve("..").normalize(), made);
                made.add(0, draft(path));
                Files.writeString(
                        draft(path), hasCarriageReturns ? file.getValue().replace("\n", "\r\n") : file.getValue());
                lines.add((exists ? "changed  " : "wrote    ") + project.display(path));
            }
            for (Map.Entry<Path, Path> file : copies.entrySet()) {
                Path path = file.getKey();
                makeFolders(path.resolve("..").normalize(), made);
                made.add(0, draft(path));
                Files.copy(file.getValue(), draft(path), StandardCopyOption.REPLACE_EXISTING);
                lines.add((Files.exists(path) ? "changed  " : "wrote    ") + project.display(path));
            }
            for (Path path : Stream.concat(texts.keySet().stream(), copies.keySet().stream())
                    .toList()) {
                Files.move(draft(path), path, StandardCopyOption.ATOMIC_MOVE);
            }
            for (Path path : removals) {
                Files.delete(path);
                lines.add("removed  " + project.display(path));
                Path folder = path.getParent();
                while (folder != null && folder.toFile().delete()) {
                    folder = folder.getParent();
                }
            }
            return lines;
        } catch (IOException failure) {
            made.forEach(path -> path.toFile().delete());
            throw new UncheckedIOException(failure);
        }
    }

    private static void makeFolders(Path folder, List<Path> made) throws IOException {
        made.addAll(
                0,
                Stream.iterate(folder, path -> path != null && !Files.exists(path), Path::getParent)
                        .toList());
        Files.createDirectories(folder);
    }

    private static Path draft(Path file) {
        return file.resolveSibling("." + file.getFileName() + ".draft");
    }
}
