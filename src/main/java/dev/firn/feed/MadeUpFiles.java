package dev.firn.feed;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.firn.intake.Sha256;
import dev.firn.project.Project;
import dev.firn.sql.DataType;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** The test and the sample that {@code firn new feed} makes up, and how they follow a change of the feed. */
record MadeUpFiles(Project project, FeedDeclaration feed) {
    private static final String SEAL =
            "# Until you edit this file, firn new sql keeps it in step with the feed. (%s)\n";
    private static final int SEAL_DIGITS = 8;

    Path test() {
        return project.root().resolve("src/test/sql/" + feed.name() + ".sqltest");
    }

    Path sample() {
        return project.samples().resolve(feed.name()).resolve(feed.name() + "-made-up.csv");
    }

    String testText(String task) {
        return sealed(new MadeUpRows(feed).test(task));
    }

    private static String sealed(String text) {
        return SEAL.formatted(Sha256.of(text).substring(0, SEAL_DIGITS)) + text;
    }

    /** Returns false if the feed has a test that is its owner's. */
    boolean followWithTest(String task, FileEdits edits) {
        if (!Files.exists(test())) {
            return true;
        }
        String text = Project.text(test());
        boolean isUnedited = text.equals(sealed(text.substring(text.indexOf('\n') + 1)));
        if (isUnedited) {
            edits.put(test(), testText(task));
        }
        return isUnedited;
    }

    /** A rehearsal loads the sample on both sides of the change, so it gets values that both can read. */
    void followWithSample(FeedDifference difference, FileEdits edits) {
        if (!Files.exists(sample())) {
            return;
        }
        List<List<String>> rows = new ArrayList<>();
        StringWriter text = new StringWriter();
        try (var reader = CsvReader.builder().ofCsvRecord(Project.text(sample()));
                CsvWriter writer =
                        CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(text)) {
            reader.forEach(row -> rows.add(new ArrayList<>(row.getFields())));
            if (rows.size() != MadeUpRows.SAMPLE_ROWS + 1
                    || feed.columns().stream().noneMatch(column -> place(rows, column) >= 0)) {
                return;
            }
            difference.retyped().forEach((column, was) -> {
                if (!FeedMigration.widens(was, column) && place(rows, column) >= 0) {
                    fill(rows, column, row -> sharesValues(was, column.kind()) ? plain(column, row) : "");
                }
            });
            for (DeclaredColumn column :
                    difference.newlyRequired().stream().map(feed::column).toList()) {
                if (place(rows, column) < 0) {
                    rows.forEach(row -> row.add(column.name()));
                    fill(rows, column, row -> plain(column, row));
                }
            }
            rows.forEach(writer::writeRecord);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        edits.put(sample(), text.toString());
    }

    private static int place(List<List<String>> rows, DeclaredColumn column) {
        return column.names().stream().mapToInt(rows.get(0)::indexOf).max().orElseThrow();
    }

    private static void fill(List<List<String>> rows, DeclaredColumn column, IntFunction<String> value) {
        for (int row = 1; row < rows.size(); row++) {
            rows.get(row).set(place(rows, column), value.apply(row));
        }
    }

    private static boolean sharesValues(DataType was, ColumnKind kind) {
        return was.is(DataType.Kind.TEXT)
                || (kind.isTime() && was.is(DataType.Kind.TIMESTAMP_NTZ))
                || (kind.isNumber() && was.is(DataType.Kind.NUMBER));
    }

    /** A number without decimals, or a time without a clock. */
    private static String plain(DeclaredColumn column, int row) {
        ColumnKind kind = column.kind();
        return MadeUpRows.value(kind.isNumber() ? ColumnKind.WHOLE : kind.isTime() ? ColumnKind.DATE : kind, row);
    }
}
