package dev.firn.review.graph;

import dev.firn.review.model.DatabaseObject;
import dev.firn.review.model.Id;
import dev.firn.review.report.PlainText;
import dev.firn.sql.ObjectKind;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes a flowchart.
 *
 * @see <a href="https://mermaid.js.org/syntax/flowchart.html">Flowchart syntax</a>
 */
final class Mermaid {
    /** Everything but letters, digits, and the spaces, dots and underscores between them. */
    private static final Pattern UNSAFE = Pattern.compile("[^\\p{Alnum} ._]|(?<!\\p{Alnum})[._]|[._](?!\\p{Alnum})");

    private static final Map<ObjectKind, String> SHAPES = Map.of(
            ObjectKind.STAGE, "[/\"%s\"/]",
            ObjectKind.STREAM, ">\"%s\"]",
            ObjectKind.VIEW, "(\"%s\")",
            ObjectKind.DYNAMIC_TABLE, "[[\"%s\"]]",
            ObjectKind.TASK, "{{\"%s\"}}",
            ObjectKind.PIPE, "{{\"%s\"}}");

    /** With less room between the rows, arrows pass behind boxes that they have nothing to do with. */
    private static final String OPENING =
            "flowchart TD\n    %%{init: {\"flowchart\": {\"rankSpacing\": 90, \"nodeSpacing\": 25}}}%%\n";

    private Mermaid() {}

    static String flowchart(
            List<DatabaseObject> nodes, Collection<Lineage.Edge> edges, Predicate<DatabaseObject> isMarked) {
        Map<Id, String> keys = new HashMap<>();
        List<String> lines = new ArrayList<>();
        for (DatabaseObject node : nodes) {
            // The prefix keeps a name from being one of Mermaid's own words, such as end.
            String key = "n_" + node.toString().replaceAll("[^A-Za-z0-9]", "_");
            while (keys.containsValue(key)) {
                key += "_";
            }
            keys.put(node.id(), key);
            String label = text(node.toString()) + "<br>" + node.kindWords() + (isMarked.test(node) ? ", changed" : "");
            lines.add(key
                    + SHAPES.getOrDefault(node.kind(), "[\"%s\"]").formatted(label)
                    + (isMarked.test(node) ? ":::changed" : ""));
        }
        edges.forEach(edge -> lines.add(keys.get(edge.from()) + arrow(edge.link()) + keys.get(edge.to())));
        if (nodes.stream().anyMatch(isMarked)) {
            lines.add("classDef changed fill:#ffe08a,stroke:#9a6700,stroke-width:3px,color:#000");
        }
        return lines.stream().map(line -> "    " + line + "\n").collect(Collectors.joining("", OPENING, ""));
    }

    private static String arrow(Lineage.Link link) {
        return switch (link) {
            case ROWS -> " --> ";
            case LOAD -> " -->|firn load| ";
            case AFTER -> " -.->|then| ";
        };
    }

    /** Mermaid takes two dollar signs for a formula even when they are escaped, so a word joiner parts them. */
    private static String text(String name) {
        return UNSAFE.matcher(PlainText.printable(name).replace("$", "$\u2060"))
                .replaceAll(found -> "#" + found.group().codePointAt(0) + ";");
    }
}
