package dev.firn.failure;

import java.util.ArrayList;
import java.util.List;

/** Something could not be done. Code decides by the kind and the id; the other fields are prose for the user. */
public class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Whose fault it is, which decides the exit code. */
    public enum Kind {
        /** The work was done, and found something wrong. */
        FINDING,
        /** Bad usage, configuration or input file. */
        BAD_INPUT,
        /** The work could not be finished. */
        UNFINISHED
    }

    /**
     * What a failure says. A part that does not apply is empty.
     *
     * @param id a readable name for the kind of failure, such as {@code lock-held}
     * @param place a file, a file and line, or the option at fault
     * @param aftermath what it has left behind in the database
     */
    public record Account(
            String id, String place, String reason, List<String> details, List<String> aftermath, String remedy) {
        public Account(String id, String place, String reason, String remedy) {
            this(id, place, reason, List.of(), List.of(), remedy);
        }
    }

    private final Kind kind;
    private final transient Account account;
    private final boolean showsId;

    /** The id is shown if the docs list it. */
    public Failure(Kind kind, Account account, boolean showsId) {
        this.kind = kind;
        this.account = account;
        this.showsId = showsId;
    }

    public static Failure badInput(String id, String reason, String remedy) {
        return new Failure(Kind.BAD_INPUT, new Account(id, "", reason, remedy), false);
    }

    public static Failure finding(String id, String reason, String remedy) {
        return new Failure(Kind.FINDING, new Account(id, "", reason, remedy), false);
    }

    public static Failure unfinished(String id, String reason, String remedy) {
        return new Failure(Kind.UNFINISHED, new Account(id, "", reason, remedy), false);
    }

    /** For where a bare "does not exist" would otherwise be the answer. */
    public static Failure notDeployed(String missing) {
        return badInput(
                "not-deployed",
                "this database has no %s that the role can see.".formatted(missing),
                "Deploy the pipeline with `firn migrate`, or check the role's grants.");
    }

    public final Failure causedBy(Throwable cause) {
        initCause(cause);
        return this;
    }

    public final Kind kind() {
        return kind;
    }

    public final Account account() {
        return account;
    }

    public final String id() {
        return account.id();
    }

    /** The same failure, with one more line before its remedy. */
    public final Failure withDetail(String detail) {
        List<String> details = new ArrayList<>(account.details());
        details.add(detail);
        Account longer =
                new Account(id(), account.place(), account.reason(), details, account.aftermath(), account.remedy());
        return new Failure(kind, longer, showsId).causedBy(this);
    }

    /** What went wrong, without what it left behind or what to do about that. */
    public final String diagnosis() {
        return text(List.of(), "");
    }

    @Override
    public final String getMessage() {
        return text(account.aftermath(), account.remedy());
    }

    /** The message as a command ends with it. */
    public final String report() {
        return showsId ? getMessage() : "error: " + getMessage();
    }

    private String text(List<String> aftermath, String remedy) {
        String place = account.place().isEmpty() ? "" : account.place() + ": ";
        List<String> rest = new ArrayList<>(account.details());
        rest.addAll(aftermath);
        if (!remedy.isEmpty()) {
            rest.add((showsId ? "Next: " : "") + remedy);
        }
        String label = showsId ? "error [" + id() + "]" + (place.isEmpty() ? ": " : "\n  ") : "";
        return Secrets.hide(place + label + account.reason() + "\n"
                        + String.join("\n", rest).indent(showsId ? 2 : 0))
                .stripTrailing();
    }
}
