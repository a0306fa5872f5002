package dev.firn.feed;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What Silver and its history should hold, worked out by applying the standing files one row at a time. */
final class SourceModel {
    /** A size that is no number, and so makes its row a reject. */
    static final String UNREADABLE = "big";

    private final Map<Integer, List<Version>> versions = new TreeMap<>();

    record SourceRow(int id, String size, int position, boolean isDeletion) {
        boolean isValid() {
            return isDeletion || !size.equals(UNREADABLE);
        }
    }

    /** It arrives on the day of its number. */
    record SourceFile(int day, boolean isForced, List<SourceRow> rows) {
        Set<Integer> ids() {
            return rows.stream().map(SourceRow::id).collect(Collectors.toSet());
        }
    }

    private record Version(int from, String size) {
        boolean isDeletion() {
            return size.isEmpty();
        }
    }

    static SourceModel ofSnapshots(List<SourceFile> files) {
        SourceModel model = new SourceModel();
        Set<Integer> earlier = Set.of();
        for (SourceFile file : inOrder(files)) {
            Set<Integer> lacking = new HashSet<>(earlier);
            lacking.removeAll(file.ids());
            if (file.isForced() || 2 * lacking.size() <= earlier.size()) {
                lacking.forEach(id -> model.change(id, new Version(file.day(), "")));
                file.rows().stream()
                        .filter(SourceRow::isValid)
                        .forEach(row -> model.change(row.id(), new Version(file.day(), row.size())));
                earlier = file.ids();
            }
        }
        return model;
    }

    /** With positions, the last row at each counts. Without, each row follows the one before. */
    static SourceModel ofChanges(List<SourceFile> files, boolean hasPositions) {
        SourceModel model = new SourceModel();
        for (SourceFile file : inOrder(files)) {
            for (SourceRow row : file.rows().stream().filter(SourceRow::isValid).toList()) {
                String size = row.isDeletion() ? "" : row.size();
                if (hasPositions) {
                    List<Version> known = model.versionsOf(row.id());
                    known.removeIf(version -> version.from() == row.position());
                    known.add(new Version(row.position(), size));
                    known.sort(Comparator.comparingInt(Version::from));
                } else {
                    model.change(row.id(), new Version(file.day(), size));
                }
            }
        }
        return model;
    }

    private static List<SourceFile> inOrder(List<SourceFile> files) {
        return files.stream().sorted(Comparator.comparingInt(SourceFile::day)).toList();
    }

    private List<Version> versionsOf(int id) {
        return versions.computeIfAbsent(id, unused -> new ArrayList<>());
    }

    private void change(int id, Version version) {
        List<Version> known = versionsOf(id);
        if (known.isEmpty() || !known.get(known.size() - 1).size().equals(version.size())) {
            known.add(version);
        }
    }

    /** Each live id and its size, then each version's id, size, start and end. */
    List<String> rows() {
        List<String> rows = new ArrayList<>();
        versions.forEach((id, known) -> {
            for (int index = 0; index < known.size(); index++) {
                Version version = known.get(index);
                boolean isCurrent = index == known.size() - 1 && !version.isDeletion();
                Object end = isCurrent
                        ? ""
                        : known.get(version.isDeletion() ? index : index + 1).from();
                rows.add("%d %s %d-%s".formatted(id, version.size(), version.from(), end));
                if (isCurrent) {
                    rows.add(id + " " + version.size());
                }
            }
        });
        return rows;
    }
}
