package dev.firn.review.lint.rule;

import java.util.Locale;
import java.util.function.Consumer;

/** One hazard. Its id is its class's name in lower case with hyphens, and the heading of its section in the docs. */
public abstract class Rule {
    /** What a rule's verdict depends on, which decides when an allowance for it can be called unused. */
    public enum Basis {
        /** The statement and the history before it, which never change once released. */
        HISTORY,
        /** The project as it stands, so a later change can make the finding go away. */
        END_STATE,
        /** What the base has. Without one the rule sees less, or nothing. */
        CHANGE
    }

    private final Basis basis;

    protected Rule(Basis basis) {
        this.basis = basis;
    }

    public abstract void check(Subject subject, Consumer<Objection> report);

    public final String id() {
        return getClass().getSimpleName().replaceAll("(?<=.)(?=[A-Z])", "-").toLowerCase(Locale.ROOT);
    }

    public final Basis basis() {
        return basis;
    }
}
