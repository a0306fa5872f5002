package dev.firn.local.session;

import dev.firn.sql.tree.Options;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The sizes of warehouses and serverless tasks, in all their spellings. */
public final class ComputeSizes {
    private static final List<String> ASCENDING = List.of(
            "X-?SMALL",
            "SMALL",
            "MEDIUM",
            "LARGE",
            "X-?LARGE",
            "XXLARGE|X2LARGE|2X-LARGE",
            "XXXLARGE|X3LARGE|3X-LARGE",
            "X4LARGE|4X-LARGE",
            "X5LARGE|5X-LARGE",
            "X6LARGE|6X-LARGE");

    private ComputeSizes() {}

    /** A regular expression for the sizes from one to another, both included. */
    public static String between(String least, String most) {
        return String.join("|", ASCENDING.subList(rank(least), rank(most) + 1));
    }

    /** Whether both options are given, and the first names the larger size. */
    public static boolean exceeds(Options options, String first, String second) {
        Optional<Integer> limit = options.word(second).map(ComputeSizes::rank);
        return limit.isPresent()
                && options.word(first).filter(size -> rank(size) > limit.get()).isPresent();
    }

    private static int rank(String size) {
        return IntStream.range(0, ASCENDING.size())
                .filter(index -> size.matches(ASCENDING.get(index)))
                .findFirst()
                .orElseThrow();
    }
}
