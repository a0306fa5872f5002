package dev.firn.review.diff;

import dev.firn.schema.ObjectKey;
import java.util.List;
import java.util.Locale;

/** How one object differs, as a report may show it. */
record ObjectDiff(ObjectKey object, Status status, List<Aspect> aspects) {

    /** The first that holds. */
    enum Status {
        ADDED,
        REMOVED,
        RENAMED,
        CHANGED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One thing about it. A value is empty where there is none.
     *
     * @param patch for SQL, the lines of a unified diff; otherwise none
     */
    record Aspect(String name, String before, String after, List<String> patch) {}
}
