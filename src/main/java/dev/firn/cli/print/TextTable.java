package dev.firn.cli.print;

import dev.firn.intake.Text;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows in aligned columns, for people to read. Numbers stand to the right. */
public final class TextTable {
    private final int[] widths;
    private final boolean[] numeric;
    private final List<List<String>> lines = new ArrayList<>();

    private TextTable(int columns) {
        widths = new int[columns];
        numeric = new boolean[columns];
    }

    public static void print(PrintWriter out, List<String> columns, Iterable<? extends List<?>> rows) {
        TextTable table = new TextTable(columns.size());
        table.add(columns);
        rows.forEach(table::add);
        table.lines.add(1, Arrays.stream(table.widths).mapToObj("-"::repeat).toList());
        table.lines.forEach(line -> out.print(table.align(line) + System.lineSeparator()));
    }

    private void add(List<?> row) {
        List<String> line = new ArrayList<>();
        for (int index = 0; index < widths.length; index++) {
            String cell = visible(row.get(index));
            widths[index] = Math.max(widths[index], width(cell));
            numeric[index] |= row.get(index) instanceof Number;
            line.add(cell);
        }
        lines.add(line);
    }

    private String align(List<String> line) {
        StringBuilder text = new StringBuilder();
        for (int index = 0; index < widths.length; index++) {
            String cell = line.get(index);
            String padding = " ".repeat(widths[index] - width(cell));
            text.append(numeric[index] ? padding + cell : cell + padding).append("  ");
        }
        return text.toString().stripTrailing();
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }

    /** Control characters are spelled out, so that a value can neither break the layout nor drive the terminal. */
    private static String visible(@Nullable Object value) {
        String text = value == null ? "NULL" : Format.text(value);
        return Text.printable(text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t"));
    }
}
