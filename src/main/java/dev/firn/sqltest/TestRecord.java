package dev.firn.sqltest;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One record of a test file.
 *
 * @param place its file and line
 * @param argument what follows the record's name on its first line
 * @param body its SQL, or the text of its file
 * @param expected the lines below the divider
 */
record TestRecord(String place, Kind kind, String argument, String body, List<String> expected) {
    private static final String DIVIDER = "----";

    /** The first line that opens each record, and the parts that it takes. */
    enum Kind {
        STATEMENT("statement()", true, false),
        QUERY("query( unordered|)", true, true),
        SHOW("show( unordered|)", true, true),
        ERROR("error( -?[0-9]{1,9})", true, true),
        UNSUPPORTED("unsupported()", true, true),
        STAGE("stage( @.*/[^/]+)", true, false),
        SESSION("session( \\w+)", false, false),
        RUN_TASK("run task( \\S+)", false, false),
        RUN("run()", false, false),
        REFRESH("refresh( \\S+|)", false, false),
        VERIFY("verify()", false, false),
        ROWS("rows( \\S+)", true, false),
        SETTING("setting( \\w+ =.*)", false, false),
        MIGRATE("migrate()", false, false),
        LOAD("load( \\S+ [^/ ]+)", true, false);

        private final Pattern firstLine;
        private final boolean hasBody;
        private final boolean hasExpectation;

        Kind(String firstLine, boolean hasBody, boolean hasExpectation) {
            this.firstLine = Pattern.compile(firstLine);
            this.hasBody = hasBody;
            this.hasExpectation = hasExpectation;
        }
    }

    static TestRecord parse(String place, List<String> lines) {
        for (Kind kind : Kind.values()) {
            Matcher first = kind.firstLine.matcher(lines.get(0).strip());
            if (first.matches()) {
                return parse(place, kind, first.group(1).strip(), lines.subList(1, lines.size()));
            }
        }
        throw new TestFailure(
                place + ": unknown record '" + lines.get(0) + "'; the records are " + Arrays.toString(Kind.values()));
    }

    private static TestRecord parse(String place, Kind kind, String argument, List<String> lines) {
        int divider = lines.indexOf(DIVIDER);
        List<String> body = divider < 0 ? lines : lines.subList(0, divider);
        List<String> expected = divider < 0 ? List.of() : lines.subList(divider + 1, lines.size());
        if (body.isEmpty() == kind.hasBody) {
            throw new TestFailure(place + (kind.hasBody ? ": the record is empty" : ": a blank line must follow"));
        }
        if (kind.hasExpectation ? expected.isEmpty() : divider >= 0) {
            throw new TestFailure(place + ": the record " + (kind.hasExpectation ? "needs" : "takes no") + " " + DIVIDER
                    + " with an expectation below it");
        }
        return new TestRecord(place, kind, argument, String.join("\n", body), expected);
    }

    /** The body as the text of a file. */
    String fileText() {
        return body.replaceAll("(?m)^<blank>$", "") + "\n";
    }
}
