package dev.firn.review.report;

import dev.firn.failure.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Renders a document for a terminal or a job's log. */
public final class PlainText {
    /** Control characters, line separators and the marks that reorder text. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

    private PlainText() {}

    public static String render(Document document) {
        List<String> lines = new ArrayList<>();
        boolean underHeading = true;
        for (Document.Block block : document.blocks()) {
            List<String> own = lines(block);
            if (!own.isEmpty()) {
                if (!underHeading) {
                    lines.add("");
                }
                own.forEach(line -> lines.add(printable(line).stripTrailing()));
                underHeading = block instanceof Document.Heading;
            }
        }
        return String.join("\n", lines) + "\n";
    }

    /** One line that can neither break a layout nor drive a terminal, and that shows no secret. */
    public static String printable(String text) {
        return UNPRINTABLE.matcher(Secrets.hide(text)).replaceAll(found -> switch (found.group()) {
            case "\n" -> "\\\\n";
            case "\t" -> " ";
            default -> "\\\\u%04x".formatted((int) found.group().charAt(0));
        });
    }

    private static List<String> lines(Document.Block block) {
        if (block instanceof Document.Heading heading) {
            return List.of(heading.text() + (heading.level() == 1 ? "" : ":"));
        } else if (block instanceof Document.Paragraph paragraph) {
            return paragraph.lines().stream().map(line -> "  " + line).toList();
        } else if (block instanceof Document.Patch patch) {
            return patch.lines().stream().map(line -> "    " + line).toList();
        } else if (block instanceof Document.Folded folded) {
            return List.of("  " + folded.summary() + " (--format markdown lists them)");
        } else if (block instanceof Document.Bullets bullets) {
            return bullets.items().stream().map(item -> "  - " + item).toList();
        }
        return block instanceof Document.Table table ? aligned(table) : List.of();
    }

    private static List<String> aligned(Document.Table table) {
        List<List<String>> rows = Stream.<List<?>>concat(Stream.of(table.columns()), table.rows().stream())
                .map(row -> row.stream().map(cell -> printable(cell.toString())).toList())
                .toList();
        String format = IntStream.range(0, table.columns().size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "  %-" + Math.max(1, width) + "s")
                .collect(Collectors.joining());
        return rows.stream().map(row -> format.formatted(row.toArray())).toList();
    }
}
