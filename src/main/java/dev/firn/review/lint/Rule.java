package dev.firn.review.lint;

import java.util.Locale;
import java.util.function.Consumer;

/** One hazard. Its id is its class's name in lower case with hyphens, and the heading of its section in the docs. */
abstract class Rule {
    /** What a rule's verdict depends on, which decides when an allowance for it can be called unused. */
    enum Basis {
        /** The statement and the history before it, which never change once released. */
        HISTORY,
        /** The project as it stands, so a later change can make the finding go away. */
        END_STATE,
        /** What the base has. Without one the rule sees less, or nothing. */
        CHANGE
    }

    private final Severity severity;
    private final Basis basis;

    Rule(Severity severity, Basis basis) {
        this.severity = severity;
        this.basis = basis;
    }

    abstract void check(Subject subject, Consumer<Problem> report);

    final String id() {
        return getClass().getSimpleName().replaceAll("(?<=.)(?=[A-Z])", "-").toLowerCase(Locale.ROOT);
    }

    final Severity severity() {
        return severity;
    }

    final Basis basis() {
        return basis;
    }
}
