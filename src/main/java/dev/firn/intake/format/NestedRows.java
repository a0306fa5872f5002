package dev.firn.intake.format;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.Limits;
import dev.firn.intake.Progress;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.format.FileRow.RowSyntax;
import dev.firn.intake.format.RecordSource.JsonWord;
import dev.firn.intake.format.RecordSource.NestedRecord;
import dev.firn.intake.format.RecordSource.Numeral;
import dev.firn.intake.format.RecordSource.RecordCursor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Nested records as a table, with a column for each path that any record has. A record is one row, or one for each
 * element of the array that the wanted paths go through.
 */
final class NestedRows implements RowSource {
    static final String NUMBERED = " (a record's number stands for its line)";

    private final Path file;
    private final RecordSource records;
    private final RecordShape shape;
    private final PathStep root = new PathStep("", null);
    private final List<PathStep> leaves = new ArrayList<>();
    private int steps;

    /** Whether each record starts on a line of its own, which can then be its place. */
    private boolean hasLines = true;

    /** A member's place in the records. */
    private static final class PathStep {
        final String path;
        final @Nullable PathStep parent;
        final Map<String, PathStep> members = new HashMap<>();
        int cell = -1;
        boolean isArray;
        boolean isWhole;

        PathStep(String path, @Nullable PathStep parent) {
            this.path = path;
            this.parent = parent;
        }

        /** The arrays on the way here, innermost first. */
        List<PathStep> arrays() {
            return Stream.iterate(this, Objects::nonNull, step -> step.parent)
                    .filter(step -> step.isArray)
                    .toList();
        }
    }

    /** Reads the whole file, since a member may first appear in its last record. */
    NestedRows(Path file, RecordSource written, RecordShape shape) throws IOException {
        this.file = file;
        this.shape = shape;
        records = shape.holdsChanges() ? new ChangeEvents(written, shape.isWanted()) : written;
        long previous = 0;
        try (RecordCursor cursor = records.open(Progress.NONE)) {
            for (NestedRecord next = cursor.next(); next != null; next = cursor.next()) {
                learn(root, next.members());
                hasLines &= next.line() > previous;
                previous = next.line();
            }
        }
        if (leaves.isEmpty()) {
            throw new RefusedFileException(
                    file.toString(), "empty-file", "It holds no records.", "check the export that wrote it.");
        }
    }

    private void learn(PathStep step, Object value) {
        if (!step.isWhole && value instanceof Map<?, ?> members) {
            members.forEach((name, member) ->
                    learn(step.members.computeIfAbsent((String) name, key -> stepInto(step, key)), member));
        } else if (!step.isWhole && value instanceof List<?> elements) {
            step.isArray = true;
            elements.forEach(element -> learn(step, element));
        } else if (step.cell < 0) {
            step.cell = leaves.size();
            leaves.add(step);
        }
    }

    private PathStep stepInto(PathStep parent, String name) {
        if (++steps > Limits.COLUMNS) {
            throw Limits.exceeded(
                    file.toString(),
                    "Its records have more than " + Text.count(Limits.COLUMNS, "path"),
                    "export it without the members that you do not need.");
        }
        PathStep step = new PathStep((parent.parent == null ? "" : parent.path + ".") + Text.tidy(name), parent);
        step.isWhole = shape.isWhole().test(step.path);
        return step;
    }

    @Override
    public List<String> names() {
        return leaves.stream().map(leaf -> leaf.path).toList();
    }

    @Override
    public String arrayOf(int cell) {
        return leaves.get(cell).arrays().stream()
                .map(array -> array.path)
                .findFirst()
                .orElse("");
    }

    @Override
    public List<String> form() {
        return List.of(records.form() + (hasLines ? "" : NUMBERED));
    }

    @Override
    public RowCursor open(List<Integer> wanted, Progress progress) throws IOException {
        List<PathStep> arrays = arraysOnTheWayTo(wanted);
        RecordCursor cursor = records.open(progress);
        return new RowCursor() {
            private Iterator<FileRow> rows = Collections.emptyIterator();
            private long number;

            @Override
            public @Nullable FileRow next() throws IOException {
                if (!rows.hasNext()) {
                    NestedRecord next = cursor.next();
                    if (next == null) {
                        return null;
                    }
                    number++;
                    rows = new Flattening(arrays, hasLines ? next.line() : number).of(next.members());
                }
                return rows.next();
            }

            @Override
            public void close() throws IOException {
                cursor.close();
            }
        };
    }

    /** One array may lie within another, but two side by side have no rows in common. */
    private List<PathStep> arraysOnTheWayTo(List<Integer> wanted) {
        List<PathStep> deepest = List.of();
        for (int cell : wanted) {
            List<PathStep> arrays = leaves.get(cell).arrays();
            if (arrays.containsAll(deepest)) {
                deepest = arrays;
            } else if (!deepest.containsAll(arrays)) {
                throw new RefusedFileException(
                        file.toString(),
                        "two-arrays",
                        "The columns come from two arrays, " + Text.quoted(deepest.get(0).path) + " and "
                                + Text.quoted(arrays.get(0).path) + ", so it is not clear what a row is.",
                        "use only one of them. " + ColumnRules.mapFlag(leaves.get(cell).path, ColumnRules.LEAVE_OUT)
                                + " leaves a path out.");
            }
        }
        return deepest;
    }

    /** The rows of one record. An array that gives no rows shows its first element, as a sample. */
    private final class Flattening {
        private final List<PathStep> arrays;
        private final long place;
        private int elements;

        /** An array that gives rows, met while a row was being filled. */
        private record OpenArray(PathStep step, List<?> elements) {}

        private record RowInTheMaking(List<String> cells, BitSet numbers) {}

        Flattening(List<PathStep> arrays, long place) {
            this.arrays = arrays;
            this.place = place;
        }

        Iterator<FileRow> of(Map<String, Object> members) {
            return rows(root, members, new RowInTheMaking(Collections.nCopies(leaves.size(), ""), new BitSet()));
        }

        /** Made one at a time. A stream's flatMap would make all those of an inner array at once. */
        private Iterator<FileRow> rows(PathStep step, Object value, RowInTheMaking outer) {
            RowInTheMaking row = new RowInTheMaking(
                    new ArrayList<>(outer.cells()), (BitSet) outer.numbers().clone());
            List<OpenArray> branches = new ArrayList<>();
            fill(step, value, row, branches);
            if (branches.isEmpty()) {
                return List.of(new FileRow(
                                place,
                                row.cells(),
                                row.numbers(),
                                step.parent == null ? 0 : ++elements,
                                RowSyntax.LOOSE))
                        .iterator();
            }
            OpenArray branch = branches.get(0);
            Iterator<?> remaining = branch.elements.iterator();
            return new Iterator<>() {
                private Iterator<FileRow> ofElement = Collections.emptyIterator();

                @Override
                public boolean hasNext() {
                    return ofElement.hasNext() || remaining.hasNext();
                }

                @Override
                public FileRow next() {
                    if (!ofElement.hasNext()) {
                        ofElement = rows(branch.step, remaining.next(), row);
                    }
                    return ofElement.next();
                }
            };
        }

        private void fill(PathStep step, Object value, RowInTheMaking row, List<OpenArray> branches) {
            if (step.isWhole) {
                row.cells().set(step.cell, value == JsonWord.NULL ? "" : JsonTrees.json(value));
            } else if (value instanceof Map<?, ?> members) {
                members.forEach((name, member) -> fill(step.members.getOrDefault(name, root), member, row, branches));
            } else if (value instanceof List<?> elements) {
                if (!elements.isEmpty() && arrays.contains(step)) {
                    branches.add(new OpenArray(step, elements));
                } else if (!elements.isEmpty()) {
                    fill(step, elements.get(0), row, branches);
                }
            } else if (step.cell >= 0) {
                row.cells()
                        .set(
                                step.cell,
                                value instanceof Numeral number
                                        ? number.text()
                                        : value instanceof JsonWord word ? word.cell : value.toString());
                row.numbers().set(step.cell, value instanceof Numeral);
            }
        }
    }
}
