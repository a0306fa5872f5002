package dev.firn.review.lint.rule;

import java.util.Locale;

/** An error fails the command; a warning does not. */
public enum Severity {
    ERROR,
    WARNING;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
