package dev.firn.review.rehearsal;

import java.util.List;

/**
 * Something that the change makes different, and that a strict rehearsal wants declared.
 *
 * @param names those by which a declaration may know it, the usual one first
 * @param aspect tells it from the other differences of that name; empty if it only follows from one of them
 * @param what a sentence that names its subject
 * @param exposes whether someone may now see what they did not, so that a declaration must give the aspect
 */
record Difference(List<String> names, String aspect, String what, boolean exposes) {
    static final String ROWS = "rows";
    static final String GONE = "gone";

    Difference(List<String> names, String aspect, String what) {
        this(names, aspect, what, false);
    }

    static Difference of(String name, String aspect, String what) {
        return new Difference(List.of(name), aspect.replace(' ', '_'), what);
    }

    static Difference exposing(String name, String aspect, String what) {
        return new Difference(List.of(name), aspect, what, true);
    }

    String name() {
        return names.get(0);
    }

    boolean isKnownAs(String name) {
        return names.stream().anyMatch(name::equalsIgnoreCase);
    }
}
