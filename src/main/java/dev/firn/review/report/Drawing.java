package dev.firn.review.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.eclipse.elk.alg.layered.options.LayeredOptions;
import org.eclipse.elk.alg.layered.options.NodePlacementStrategy;
import org.eclipse.elk.core.RecursiveGraphLayoutEngine;
import org.eclipse.elk.core.options.CoreOptions;
import org.eclipse.elk.core.options.Direction;
import org.eclipse.elk.core.util.NullElkProgressMonitor;
import org.eclipse.elk.graph.ElkEdge;
import org.eclipse.elk.graph.ElkEdgeSection;
import org.eclipse.elk.graph.ElkLabel;
import org.eclipse.elk.graph.ElkNode;
import org.eclipse.elk.graph.ElkShape;
import org.eclipse.elk.graph.util.ElkGraphUtil;

/**
 * Has the Eclipse Layout Kernel place a picture from top to bottom, and gives the result as the page's template takes it.
 *
 * @see <a href="https://eclipse.dev/elk/reference/algorithms/org-eclipse-elk-layered.html">ELK Layered</a>
 */
final class Drawing {
    /** Of the template's monospaced font, in pixels. */
    private static final double LETTER = 7.3;

    private static final int LONGEST_NAME = 48;

    private Drawing() {}

    static Map<String, Object> of(Picture picture) {
        ElkNode graph = ElkGraphUtil.createGraph();
        graph.setProperty(CoreOptions.ALGORITHM, LayeredOptions.ALGORITHM_ID);
        graph.setProperty(CoreOptions.DIRECTION, Direction.DOWN);
        graph.setProperty(LayeredOptions.NODE_PLACEMENT_STRATEGY, NodePlacementStrategy.NETWORK_SIMPLEX);
        graph.setProperty(LayeredOptions.SPACING_NODE_NODE, 14.0);
        for (Picture.Box box : picture.boxes()) {
            ElkGraphUtil.createNode(graph)
                    .setDimensions(16 + LETTER * Math.max(width(name(box)), width(kind(box))), 42);
        }
        List<ElkNode> nodes = graph.getChildren();
        List<ElkEdge> edges = new ArrayList<>();
        for (Picture.Arrow arrow : picture.arrows()) {
            ElkEdge edge = ElkGraphUtil.createSimpleEdge(nodes.get(arrow.from()), nodes.get(arrow.to()));
            if (!arrow.label().isEmpty()) {
                ElkGraphUtil.createLabel(arrow.label(), edge)
                        .setDimensions(LETTER * arrow.label().length(), 12);
            }
            edges.add(edge);
        }
        new RecursiveGraphLayoutEngine().layout(graph, new NullElkProgressMonitor());
        return Map.of(
                "width", Math.round(graph.getWidth()),
                "height", Math.round(graph.getHeight()),
                // Below this it scrolls, since the names could not be read.
                "narrowest", Math.round(graph.getWidth() * 0.7),
                "marks",
                        picture.boxes().stream()
                                .map(Picture.Box::mark)
                                .filter(mark -> mark != Picture.Mark.NONE)
                                .distinct()
                                .sorted()
                                .map(Picture.Mark::words)
                                .toList(),
                "boxes",
                        IntStream.range(0, nodes.size())
                                .mapToObj(index -> box(picture.boxes().get(index), nodes.get(index)))
                                .toList(),
                "arrows",
                        IntStream.range(0, edges.size())
                                .mapToObj(index -> arrow(picture.arrows().get(index), edges.get(index)))
                                .toList());
    }

    private static Map<String, Object> box(Picture.Box box, ElkNode node) {
        return Map.of(
                "name",
                name(box),
                "whole",
                PlainText.printable(box.name()),
                "kind",
                kind(box),
                "mark",
                box.mark().words(),
                "corner",
                List.of("task", "pipe").contains(box.kind()) ? 20 : 4,
                "at",
                place(node),
                "boxWidth",
                Math.round(node.getWidth()),
                "middle",
                Math.round(node.getWidth() / 2));
    }

    private static Map<String, Object> arrow(Picture.Arrow arrow, ElkEdge edge) {
        ElkEdgeSection route = edge.getSections().get(0);
        String bends = route.getBendPoints().stream()
                .map(bend -> point(bend.getX(), bend.getY()) + " ")
                .collect(Collectors.joining());
        List<Map<String, String>> labels = new ArrayList<>();
        for (ElkLabel label : edge.getLabels()) {
            labels.add(Map.of("text", label.getText(), "at", place(label)));
        }
        return Map.of(
                "points",
                point(route.getStartX(), route.getStartY()) + " " + bends + point(route.getEndX(), route.getEndY()),
                "isDotted",
                arrow.isDotted(),
                "labels",
                labels);
    }

    private static String name(Picture.Box box) {
        String name = PlainText.printable(box.name());
        return name.codePointCount(0, name.length()) > LONGEST_NAME
                ? "…" + name.substring(name.offsetByCodePoints(name.length(), 1 - LONGEST_NAME))
                : name;
    }

    private static String kind(Picture.Box box) {
        return box.kind()
                + (box.mark() == Picture.Mark.NONE ? "" : ", " + box.mark().words());
    }

    /** In letters. East Asian ones take two. */
    private static int width(String text) {
        return text.codePoints().map(letter -> letter >= 0x2E80 ? 2 : 1).sum();
    }

    private static String place(ElkShape shape) {
        return point(shape.getX(), shape.getY());
    }

    private static String point(double x, double y) {
        return Math.round(x) + "," + Math.round(y);
    }
}
