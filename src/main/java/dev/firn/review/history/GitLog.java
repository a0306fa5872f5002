package dev.firn.review.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.failure.Failure;
import dev.firn.review.base.Git;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What git knows of the checked-out branch. Each question is one run of git, however many files there are. */
final class GitLog {
    private static final String RENAME = "R";

    private final Git git;

    /** A commit, with the files that differ from each of its parents. */
    record Entry(FileRevision.Commit commit, boolean isRoot, List<FileChange> files) {}

    /**
     * Paths start at the top of the repository.
     *
     * @param former where the file was before, if git takes it for a rename; otherwise the path itself
     * @param before a blob for each parent that has the file
     * @param after empty if the commit deletes it
     */
    record FileChange(String path, String former, List<String> before, Optional<String> after) {}

    GitLog(Git git) {
        this.git = git;
    }

    /** The blob of each file of the last commit; empty if there is no repository, no commit or no git. */
    Optional<Map<String, String>> head() {
        try {
            return git.output("", "ls-tree", "-r", "-z", "--full-tree", "HEAD").map(listing -> {
                Map<String, String> blobs = new TreeMap<>();
                Pattern.compile("blob (\\w+)\t([^\0]+)")
                        .matcher(new String(listing, UTF_8))
                        .results()
                        .forEach(file -> blobs.put(file.group(2), file.group(1)));
                return blobs;
            });
        } catch (Failure noGit) {
            return Optional.empty();
        }
    }

    /** The commits that touch files with these endings, children first. A merge counts for what it resolved by hand. */
    List<Entry> entries(Collection<String> suffixes) {
        // The options also undo whatever a person's own configuration says about logs.
        List<String> arguments = new ArrayList<>(List.of("""
                -c log.follow=false -c diff.relative=false log --date-order --root --raw -c -M -z --no-abbrev \
                --no-color --no-show-signature --encoding=UTF-8 --format=%H%x00%P%x00%aN%x00%aI%x00%s HEAD --\
                """.split(" ", -1)));
        suffixes.forEach(suffix -> arguments.add(":(top,icase)*" + suffix));
        Iterator<String> fields =
                List.of(new String(ask("", arguments), UTF_8).split("\0", -1)).iterator();
        List<Entry> entries = new ArrayList<>();
        while (fields.hasNext()) {
            String field = fields.next().strip();
            if (field.startsWith(":")) {
                entries.get(entries.size() - 1).files().add(change(field, fields));
            } else if (!field.isEmpty()) {
                boolean isRoot = fields.next().isEmpty();
                FileRevision.Commit commit =
                        new FileRevision.Commit(field, fields.next(), fields.next(), fields.next());
                entries.add(new Entry(commit, isRoot, new ArrayList<>()));
            }
        }
        return entries;
    }

    // https://git-scm.com/docs/git-diff-tree#_raw_output_format: a colon for each parent, the modes, the blobs, a
    // status.
    private static FileChange change(String line, Iterator<String> paths) {
        int parents = line.lastIndexOf(':') + 1;
        List<String> words = List.of(line.split(" ", -1));
        List<String> blobs = words.subList(parents + 1, words.size() - 1);
        String former = paths.next();
        return new FileChange(
                parents == 1 && words.get(words.size() - 1).startsWith(RENAME) ? paths.next() : former,
                former,
                blobs.subList(0, parents).stream().filter(GitLog::exists).toList(),
                Optional.of(blobs.get(parents)).filter(GitLog::exists));
    }

    private static boolean exists(String blob) {
        return blob.chars().anyMatch(digit -> digit != '0');
    }

    Map<String, byte[]> blobs(Collection<String> ids) {
        byte[] output =
                ask(ids.stream().map(id -> id + "\n").collect(Collectors.joining()), List.of("cat-file", "--batch"));
        Map<String, byte[]> blobs = new HashMap<>();
        int start = 0;
        for (String id : ids) {
            int end = start;
            while (output[end] != '\n') {
                end++;
            }
            String[] header = new String(output, start, end - start, UTF_8).split(" ", -1);
            if (header.length < 3) {
                throw unreadable();
            }
            start = end + 1 + Integer.parseInt(header[2]) + 1;
            blobs.put(id, Arrays.copyOfRange(output, end + 1, start - 1));
        }
        return blobs;
    }

    /** The parents of each commit of any branch. */
    Map<String, List<String>> parents() {
        Map<String, List<String>> parents = new HashMap<>();
        new String(ask("", List.of("rev-list", "--parents", "--all", "HEAD", "--")), UTF_8)
                .lines()
                .map(line -> List.of(line.split(" ", -1)))
                .forEach(ids -> parents.put(ids.get(0), ids.subList(1, ids.size())));
        return parents;
    }

    private byte[] ask(String input, List<String> arguments) {
        return git.output(input, arguments.toArray(String[]::new)).orElseThrow(GitLog::unreadable);
    }

    private static Failure unreadable() {
        return Failure.badInput(
                "no-history", "git could not read the history of this branch.", "Run `git fsck`, or clone again.");
    }
}
