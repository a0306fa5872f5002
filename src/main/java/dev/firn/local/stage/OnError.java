package dev.firn.local.stage;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ON_ERROR option of a COPY, in upper case. */
record OnError(String text) {
    static final String SPELLINGS = "CONTINUE|ABORT_STATEMENT|SKIP_FILE(_[1-9][0-9]{0,8}|_(100|[1-9][0-9]?)%)?";

    private static final Pattern THRESHOLD = Pattern.compile("SKIP_FILE_([0-9]+)(%?)");

    boolean aborts() {
        return text.equals("ABORT_STATEMENT");
    }

    /** The number of faults at which a file of so many records is given up. */
    long limit(long records) {
        Matcher threshold = THRESHOLD.matcher(text);
        if (!threshold.matches()) {
            return text.equals("CONTINUE") ? Math.max(1, records) : 1;
        }
        long number = Long.parseLong(threshold.group(1));
        // A count has to be reached, and a percentage exceeded.
        return threshold.group(2).isEmpty() ? number : records * number / 100 + 1;
    }
}
