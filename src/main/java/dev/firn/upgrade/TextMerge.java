package dev.firn.upgrade;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.firn.failure.Failure;
import dev.firn.review.base.Throwaway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The three-way merge of one file, by {@code git merge-file}. All texts are {@link ProjectFiles#plain plain}. */
final class TextMerge {
    /** git exits with the number of conflicts, up to this one, and with more if it fails. */
    private static final int MOST_CONFLICTS = 127;

    private final Path folder;
    private final String from;
    private final String to;

    record Merged(String text, boolean hasConflict) {}

    TextMerge(Throwaway scratch, String fromVersion, String toVersion) {
        folder = scratch.folder("merge");
        from = "firn " + fromVersion;
        to = "firn " + toVersion;
    }

    Merged of(String path, String ours, String base, String theirs) throws IOException {
        if (ours.equals(base) || ours.equals(theirs)) {
            return new Merged(theirs, false);
        }
        if (theirs.equals(base)) {
            return new Merged(ours, false);
        }
        Files.writeString(folder.resolve("ours"), ended(ours), ISO_8859_1);
        Files.writeString(folder.resolve("base"), ended(base), ISO_8859_1);
        Files.writeString(folder.resolve("theirs"), ended(theirs), ISO_8859_1);
        // In git's own lists, the lines of both sides can stand together.
        String style = path.matches("\\.git(ignore|attributes)") ? "--union" : "--diff3";
        Process git = new ProcessBuilder(
                        "git", "merge-file", style, "-L", "yours", "-L", from, "-L", to, "ours", "base", "theirs")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String complaint = new String(git.getInputStream().readAllBytes(), ISO_8859_1).strip();
        int conflicts = git.onExit().join().exitValue();
        if (conflicts > MOST_CONFLICTS) {
            throw Failure.badInput(
                    "unreadable-file",
                    "git cannot merge %s (%s).".formatted(path, complaint),
                    "Save it as UTF-8 text, commit it and try again.");
        }
        String text = Files.readString(folder.resolve("ours"), ISO_8859_1);
        Optional<String> settled =
                conflicts > 0 && path.endsWith(".toml") ? NeighbouringKeys.settle(text) : Optional.empty();
        return new Merged(settled.orElse(text), conflicts > 0 && settled.isEmpty());
    }

    /** An editor that drops the last line end has not changed the last line. */
    private static String ended(String text) {
        return text.isEmpty() || text.endsWith("\n") ? text : text + "\n";
    }
}
