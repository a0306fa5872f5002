package dev.firn.upgrade;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What an upgrade did. git lists the files, so this names only those that ask something of their owner. */
public final class UpgradeReport {
    private final SortedMap<String, String> changes = new TreeMap<>();
    private final List<String> renumbered = new ArrayList<>();
    private final SortedSet<String> conflicts = new TreeSet<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    UpgradeReport() {}

    void record(String path, String change) {
        changes.merge(path, change, (first, second) -> first.equals("moved") ? second : first);
    }

    void renumbered(String path, String firnsName) {
        renumbered.add("%s is Firn's %s, numbered after yours.".formatted(path, firnsName.replaceFirst("__.*", "")));
    }

    void conflict(String path) {
        conflicts.add(path);
    }

    void note(String text) {
        notes.add(text);
    }

    /** The merged files do not go together, for a reason that no marker shows. */
    public void fault(String text) {
        faults.add(text);
    }

    public boolean changedNothing() {
        return changes.isEmpty();
    }

    public boolean needsResolving() {
        return !conflicts.isEmpty() || !faults.isEmpty();
    }

    /** Such as "12 added, 30 changed". */
    public String counts() {
        return changes.values().stream()
                .collect(Collectors.groupingBy(change -> change, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .map((Map.Entry<String, Long> count) -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", "));
    }

    public List<String> remarks() {
        List<String> lines = new ArrayList<>(renumbered);
        lines.addAll(notes);
        return lines;
    }

    public List<String> problems() {
        List<String> lines = new ArrayList<>();
        conflicts.forEach(path -> lines.add("CONFLICT in " + path));
        lines.addAll(faults);
        return lines;
    }
}
