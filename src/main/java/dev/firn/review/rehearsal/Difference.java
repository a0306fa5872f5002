package dev.firn.review.rehearsal;

import java.util.List;

/**
 * Something that the change makes different, and that a strict rehearsal wants declared.
 *
 * @param names those by which a declaration may know it, the usual one first
 * @param what a sentence that names its subject
 */
record Difference(List<String> names, String what) {
    static Difference of(String name, String what) {
        return new Difference(List.of(name), what);
    }
}
