package dev.firn.review.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes a flowchart.
 *
 * @see <a href="https://mermaid.js.org/syntax/flowchart.html">Flowchart syntax</a>
 */
public final class Mermaid {
    /** Everything but letters, digits, and the spaces, dots and underscores between them. */
    private static final Pattern UNSAFE = Pattern.compile("[^\\p{Alnum} ._]|(?<!\\p{Alnum})[._]|[._](?!\\p{Alnum})");

    private static final Map<String, String> SHAPES = Map.of(
            "stage", "[/\"%s\"/]",
            "stream", ">\"%s\"]",
            "view", "(\"%s\")",
            "dynamic table", "[[\"%s\"]]",
            "task", "{{\"%s\"}}",
            "pipe", "{{\"%s\"}}");

    /** With less room between the rows, arrows pass behind boxes that they have nothing to do with. */
    private static final String OPENING =
            "flowchart TD\n    %%{init: {\"flowchart\": {\"rankSpacing\": 90, \"nodeSpacing\": 25}}}%%\n";

    private Mermaid() {}

    public static String flowchart(Picture picture) {
        List<String> keys = new ArrayList<>();
        List<String> lines = new ArrayList<>();
        for (Picture.Box box : picture.boxes()) {
            // The prefix keeps a name from being one of Mermaid's own words, such as end.
            String key = "n_" + box.name().replaceAll("[^A-Za-z0-9]", "_");
            while (keys.contains(key)) {
                key += "_";
            }
            keys.add(key);
            boolean isChanged = box.mark() == Picture.Mark.CHANGED;
            String label = text(box.name()) + "<br>" + box.kind() + (isChanged ? ", changed" : "");
            lines.add(key
                    + SHAPES.getOrDefault(box.kind(), "[\"%s\"]").formatted(label)
                    + (isChanged ? ":::changed" : ""));
        }
        picture.arrows()
                .forEach(arrow -> lines.add(keys.get(arrow.from())
                        + (arrow.isDotted() ? " -.->" : " -->")
                        + (arrow.label().isEmpty() ? " " : "|" + arrow.label() + "| ")
                        + keys.get(arrow.to())));
        if (picture.boxes().stream().anyMatch(box -> box.mark() == Picture.Mark.CHANGED)) {
            lines.add("classDef changed fill:#ffe08a,stroke:#9a6700,stroke-width:3px,color:#000");
        }
        return lines.stream().map(line -> "    " + line + "\n").collect(Collectors.joining("", OPENING, ""));
    }

    /** Mermaid takes two dollar signs for a formula even when they are escaped, so a word joiner parts them. */
    private static String text(String name) {
        return UNSAFE.matcher(PlainText.printable(name).replace("$", "$\u2060"))
                .replaceAll(found -> "#" + found.group().codePointAt(0) + ";");
    }
}
