package dev.firn.review.report;

import java.util.List;
import java.util.Locale;

/** Boxes and the arrows between them, with no places yet. */
public record Picture(List<Box> boxes, List<Arrow> arrows) {
    /** What a box's colour says. It is said in words too. */
    public enum Mark {
        NONE,
        CHANGED,
        AFFECTED,
        HEALTHY,
        FAILING;

        String words() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** The kind is such as "dynamic table". */
    public record Box(String name, String kind, Mark mark) {}

    /** Between two boxes, by their places in the list. No rows pass along a dotted one as things run. */
    public record Arrow(int from, int to, String label, boolean isDotted) {}
}
