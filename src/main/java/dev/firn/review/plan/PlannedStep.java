package dev.firn.review.plan;

/**
 * One row of a plan.
 *
 * @param source the migration's path, or {@link #CALLBACK}
 */
record PlannedStep(String source, String object, String action, String effect, Impact impact) {
    static final String CALLBACK = "callback";

    /** How much a step matters to a reviewer. */
    enum Impact {
        /** A statement that runs again and leaves its object as it was. */
        NONE,
        ORDINARY,
        FULL_REFRESH,
        DESTRUCTIVE
    }

    static PlannedStep ofCallback(Object object, String action, String effect) {
        return new PlannedStep(CALLBACK, object.toString(), action, effect, Impact.ORDINARY);
    }

    /** V012 for V012__add_column.sql, and R__400 for R__400_gold.sql. */
    String shortSource() {
        return source.replaceFirst(".*/", "").replaceFirst("^(R__\\d+|V[\\d._]*?\\d(?=__))_.*", "$1");
    }
}
