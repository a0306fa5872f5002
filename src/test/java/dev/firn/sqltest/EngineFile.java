package dev.firn.sqltest;

import java.util.regex.Pattern;

/** One of the engine's own test files, which also says where its answers come from. */
record EngineFile(String name, String text) {
    private static final Pattern EVIDENCE = Pattern.compile("(?m)^# evidence: \\S");
    private static final Pattern LOCAL_ONLY = Pattern.compile("(?im)^# local only: \\S|system\\$advance_clock");
    private static final Pattern BEYOND_ITS_DATABASE = Pattern.compile("(?im)advance_clock|_history\\b"
            + "|\\bin account\\b|\\b(create|replace|alter|drop|show)( transient| terse)?"
            + " (warehouse|database|role|user|account|resource monitor|\\w+ integration)");

    EngineFile {
        if (!EVIDENCE.matcher(text).find()) {
            throw new TestFailure(
                    name + ": add a line '# evidence: ' with a vendor's page, a live run or a project rule");
        }
    }

    boolean isLocalOnly() {
        return LOCAL_ONLY.matcher(text).find();
    }

    /** Whether it may see or leave something that dropping its database does not remove. */
    boolean reachesBeyondItsDatabase() {
        return BEYOND_ITS_DATABASE.matcher(text).find();
    }
}
