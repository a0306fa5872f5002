package dev.firn.review.base;

import dev.firn.failure.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Git's own comparison and merge of texts that need be in no repository. */
public final class GitText {

    private GitText() {}

    /** For each pair of texts, the lines of its unified diff from the first hunk on. None if the two are the same. */
    public static List<List<String>> hunks(List<String> before, List<String> after, Throwaway scratch) {
        List<List<String>> all = new ArrayList<>();
        if (before.isEmpty()) {
            return all;
        }
        Path folder = scratch.folder("texts");
        try {
            Path old = Files.createDirectory(folder.resolve("old"));
            Path now = Files.createDirectory(folder.resolve("new"));
            for (int index = 0; index < before.size(); index++) {
                all.add(new ArrayList<>());
                Files.write(
                        old.resolve(String.valueOf(index)),
                        before.get(index).lines().toList());
                Files.write(
                        now.resolve(String.valueOf(index)),
                        after.get(index).lines().toList());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String command =
                "diff --no-index --no-color --no-ext-diff --no-textconv --no-renames --text --unified=3 old new";
        Git.Answer answer = Git.answer(folder, Map.of(), command.split(" "));
        if (answer.status() > 1) {
            throw Failure.unfinished("no-diff", "git could not compare two texts.", "See that `git diff` works here.");
        }
        List<String> own = new ArrayList<>();
        for (String line : answer.output().lines().toList()) {
            if (line.startsWith("diff ")) {
                own = all.get(Integer.parseInt(line.substring(line.lastIndexOf('/') + 1)));
            } else if (line.startsWith("@@")) {
                own.add(line.substring(0, line.indexOf("@@", 2) + 2));
            } else if (!own.isEmpty()) {
                own.add(line);
            }
        }
        return all;
    }

    /** Makes in a file the change that leads from the base to the other. Returns false, and leaves it alone, on a conflict. */
    public static boolean merge(Path file, Path base, Path other, Throwaway scratch) {
        Path folder = scratch.folder("merge");
        try {
            Path merged = Files.copy(file, folder.resolve("merged"));
            boolean isClean = Git.answer(folder, Map.of(), "merge-file", "merged", base.toString(), other.toString())
                            .status()
                    == 0;
            if (isClean) {
                Files.write(file, Files.readAllBytes(merged));
            }
            return isClean;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
