package dev.firn.upgrade;

import dev.firn.feed.FileEdits;
import dev.firn.project.Project;
import dev.firn.upgrade.TextMerge.Merged;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The changes to a project's files that have been decided, and what to tell their owner. */
final class UpgradePlan {
    private final ProjectFiles ours;
    private final UpgradeReport report;
    private final SortedMap<String, byte[]> contents = new TreeMap<>();
    private final List<String> removals = new ArrayList<>();

    UpgradePlan(ProjectFiles ours, UpgradeReport report) {
        this.ours = ours;
        this.report = report;
    }

    void add(String path, byte[] content) {
        contents.put(path, content);
        report.record(path, "added");
    }

    void renumbered(String path, String firnsName) {
        report.renumbered(path, firnsName);
    }

    /** Gives one of the owner's files this place and this text. */
    void put(String own, String place, Merged merged) {
        byte[] former = ours.bytes(own);
        boolean isChanged = !merged.text().equals(ProjectFiles.plain(former));
        if (isChanged || !own.equals(place)) {
            contents.put(place, isChanged ? ProjectFiles.savedLike(former, merged.text()) : former);
            report.record(place, isChanged ? "changed" : "moved");
        }
        if (merged.hasConflict()) {
            report.conflict(place);
        }
        if (!own.equals(place)) {
            removals.add(own);
            // A script's settings lie beside it.
            if (ours.has(own + ".conf")) {
                contents.put(place + ".conf", ours.bytes(own + ".conf"));
                removals.add(own + ".conf");
            }
        }
    }

    /** For the jar and the base, which are wholly Firn's. */
    void putArchive(String path, byte[] content) {
        if (!ours.has(path)) {
            add(path, content);
        } else if (!Arrays.equals(ours.bytes(path), content) && !Archive.holdSame(ours.bytes(path), content)) {
            contents.put(path, content);
            report.record(path, "changed");
        }
    }

    void remove(String path) {
        removals.add(path);
        report.record(path, "removed");
    }

    void note(String text) {
        report.note(text);
    }

    /** Whether a file leaves its place, for another or for good. */
    boolean removesFiles() {
        return !removals.isEmpty();
    }

    /** The files that are there now, and would change or go. */
    List<String> overwritten() {
        return Stream.concat(contents.keySet().stream(), removals.stream())
                .filter(ours::has)
                .toList();
    }

    void write(Project project, Path drafts) throws IOException {
        FileEdits edits = new FileEdits(project);
        for (Map.Entry<String, byte[]> file : contents.entrySet()) {
            Path draft = drafts.resolve(file.getKey());
            Files.createDirectories(draft.resolve("..").normalize());
            Files.write(draft, file.getValue());
            if (file.getKey().equals("firn") && !draft.toFile().setExecutable(true, false)) {
                note("firn could not be made executable. Start it with bash.");
            }
            edits.copy(project.root().resolve(file.getKey()), draft);
        }
        removals.forEach(path -> edits.remove(project.root().resolve(path)));
        edits.write();
    }
}
