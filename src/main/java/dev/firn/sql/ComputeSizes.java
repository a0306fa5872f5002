package dev.firn.sql;

import java.util.List;
import java.util.Locale;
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

    /** Whether both are given, and the first is the larger. */
    public static boolean exceeds(Optional<String> first, Optional<String> second) {
        return first.isPresent() && second.isPresent() && rank(first.get()) > rank(second.get());
    }

    /** From 0 for the smallest, or -1 for what is no size. Each uses twice the credits of the one before it. */
    public static int rank(String size) {
        return IntStream.range(0, ASCENDING.size())
                .filter(index -> size.toUpperCase(Locale.ROOT).matches(ASCENDING.get(index)))
                .findFirst()
                .orElse(-1);
    }
}
