package dev.firn.sqltest;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A parsed {@code .sqltest} file. docs/sql-tests.md describes the format. */
record SqlFile(String name, String text, List<Step> steps) {
    private static final Pattern EVIDENCE = Pattern.compile("(?m)^# evidence: \\S");
    private static final Pattern LOCAL_ONLY = Pattern.compile("(?im)^# local only: \\S|system\\$advance_clock");
    private static final Pattern BEYOND_ITS_DATABASE = Pattern.compile("(?im)^migrate$|advance_clock|_history\\b"
            + "|\\bin account\\b|\\b(create|replace|alter|drop|show)( transient| terse)?"
            + " (warehouse|database|role|user|account|resource monitor|\\w+ integration)");

    static SqlFile parse(String name, String text) {
        List<String> lines = text.lines().toList();
        List<Step> steps = new ArrayList<>();
        for (int start = 0; start < lines.size(); start++) {
            if (lines.get(start).isBlank() || lines.get(start).startsWith("#")) {
                continue;
            }
            int end = start;
            while (end < lines.size() && !lines.get(end).isBlank()) {
                end++;
            }
            steps.add(Step.parse(name + ":" + (start + 1), lines.subList(start, end)));
            start = end;
        }
        if (steps.isEmpty()) {
            throw new AssertionError(name + ": the file has no records");
        }
        if (!EVIDENCE.matcher(text).find()) {
            throw new AssertionError(
                    name + ": add a line '# evidence: ' with a vendor's page, a live run or a project rule");
        }
        return new SqlFile(name, text, steps);
    }

    boolean isLocalOnly() {
        return LOCAL_ONLY.matcher(text).find();
    }

    /** Whether it may see or leave something that dropping its database does not remove. */
    boolean reachesBeyondItsDatabase() {
        return BEYOND_ITS_DATABASE.matcher(text).find();
    }
}
