package dev.firn.review.lint;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A rule's verdict on one place.
 *
 * @param excerpt the line, unless its file holds a credential
 * @param fingerprint the same for as long as the rule, the file and the object are
 * @param acceptedBecause the reason given in the allowance that accepts it
 */
public record Finding(
        String rule,

        String path,
        int line,
        int column,
        String what,
        Optional<String> excerpt,
        String consequence,
        String instead,
        String fingerprint,
        Optional<String> acceptedBecause) {

    /** Such as {@code migrations/versioned/V012__x.sql:3}. */
    public String place() {
        return path + ":" + line;
    }

    /** Place and id, what happens, the line, the consequence, the way out. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        lines.add("%s:%d: error [%s]".formatted(place(), column, rule));
        lines.add("  " + what);
        excerpt.ifPresent(text -> lines.add("    " + line + " | " + text));
        lines.add("  " + consequence);
        lines.add("  Instead: " + instead);
        if (Rules.withId(rule).isPresent()) {
            lines.add("  If it is intended: -- firn:allow " + rule + " <reason>");
        }
        return lines;
    }
}
