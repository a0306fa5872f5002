package dev.firn.intake.format;

import dev.firn.intake.Limits;
import dev.firn.intake.Progress;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import dev.firn.intake.format.FileRow.RowSyntax;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** One sheet of an .xlsx workbook. */
final class SheetRows implements RowSource {
    private final Path file;
    private final ReadingOptions options;
    private final String sheet;

    SheetRows(Path file, @Nullable String named) {
        this.file = file;
        try (ZipFile zip = new ZipFile(file.toFile())) {
            if (zip.getEntry("xl/workbook.xml") == null) {
                throw unreadable(file, "It is a zip archive, but no .xlsx workbook.");
            }
            checkExpansion(zip);
            options = new ReadingOptions(zip.getEntry("xl/styles.xml") != null, true);
            try (ReadableWorkbook workbook = new ReadableWorkbook(file.toFile(), options)) {
                sheet = choose(workbook, named);
            }
        } catch (IOException | RuntimeException failure) {
            throw refusal(failure);
        }
    }

    /** The sizes that an archive states need not be true, so its parts are unpacked and counted. */
    private void checkExpansion(ZipFile zip) throws IOException {
        long size = Files.size(file);
        long total = 0;
        byte[] buffer = new byte[1 << 16];
        for (ZipEntry entry : zip.stream().toList()) {
            long before = total;
            try (InputStream bytes = zip.getInputStream(entry)) {
                for (int read = bytes.read(buffer); read >= 0; read = bytes.read(buffer)) {
                    total += read;
                    Limits.checkExpansion(file, size, total, Limits.EXPANSION);
                    if (total - before > Limits.WORKBOOK_TEXT_BYTES
                            && entry.getName().endsWith("sharedStrings.xml")) {
                        throw Limits.exceeded(
                                file.toString(), "Its distinct texts take more than 64 MiB", "save it as CSV UTF-8.");
                    }
                }
            }
        }
    }

    private String choose(ReadableWorkbook workbook, @Nullable String named) throws IOException {
        List<String> choices = new ArrayList<>();
        for (Sheet each : workbook.getSheets().toList()) {
            if (each.getName().equalsIgnoreCase(named)) {
                return each.getName();
            }
            try (Stream<Row> rows = each.openStream()) {
                if (each.getVisibility() == SheetVisibility.VISIBLE
                        && rows.anyMatch(row -> row.getFirstNonEmptyCell().isPresent())) {
                    choices.add(each.getName());
                }
            }
        }
        if (choices.isEmpty()) {
            throw new RefusedFileException(
                    file.toString(), "empty-file", "No visible sheet has rows.", "check the export that wrote it.");
        }
        if (named != null || choices.size() > 1) {
            throw new RefusedFileException(
                    file.toString(),
                    named == null ? "unclear-sheet" : "unknown-sheet",
                    (named == null ? "" : "It has no sheet " + Text.quoted(named) + ". ") + "The sheets with rows are "
                            + Text.quotedList(choices) + ".",
                    "name one, as in --sheet " + Text.shellWord(choices.get(0)) + ".");
        }
        return choices.get(0);
    }

    @Override
    public String identity() {
        return sheet;
    }

    @Override
    public List<String> form() {
        return List.of("the sheet " + Text.quoted(sheet));
    }

    @Override
    public RowCursor open(List<Integer> wanted, Progress progress) throws IOException {
        ReadableWorkbook workbook = new ReadableWorkbook(file.toFile(), options);
        Iterator<Row> rows =
                workbook.findSheet(sheet).orElseThrow().openStream().iterator();
        CellTexts texts = new CellTexts();
        return new RowCursor() {
            private long line;

            @Override
            public @Nullable FileRow next() {
                try {
                    return rows.hasNext() ? convert(rows.next()) : null;
                } catch (RuntimeException failure) {
                    throw refusal(failure);
                }
            }

            private FileRow convert(Row row) {
                // A writer may leave the rows' numbers out.
                line = Math.max(line + 1, row.getRowNum());
                List<String> cells = new ArrayList<>();
                BitSet numbers = new BitSet();
                long characters = 0;
                for (Cell cell : row) {
                    String text = cell == null ? "" : texts.of(cell);
                    if (!text.isEmpty()) {
                        characters += text.length();
                        checkSize(cell.getColumnIndex(), characters);
                        cells.addAll(Collections.nCopies(cell.getColumnIndex() - cells.size(), ""));
                        numbers.set(cells.size(), cell.getValue() instanceof Number);
                        cells.add(text);
                    }
                }
                return new FileRow(line, cells, numbers, 0, RowSyntax.LOOSE);
            }

            private void checkSize(int column, long characters) {
                if (column >= Limits.COLUMNS || characters > Limits.ROW_CHARACTERS) {
                    throw Limits.exceeded(
                            file + ":" + line,
                            "This row is over 1 MiB, or has more than " + Text.count(Limits.COLUMNS, "column"),
                            "delete the columns that you do not need.");
                }
            }

            @Override
            public void close() throws IOException {
                workbook.close();
            }
        };
    }

    /** The library has no one exception for a damaged workbook. */
    private RefusedFileException refusal(Exception failure) {
        return failure instanceof RefusedFileException refusal
                ? refusal
                : unreadable(
                        file,
                        "It cannot be read as a workbook: " + Text.quoted(String.valueOf(failure.getMessage())) + ".");
    }

    static RefusedFileException unreadable(Path file, String cause) {
        return new RefusedFileException(
                file.toString(),
                "workbook",
                cause,
                "in Excel choose File > Save As > CSV UTF-8, or Excel Workbook (.xlsx). Unpack a zip archive first.");
    }
}
