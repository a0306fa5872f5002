package dev.firn.schema;

import java.util.Locale;
import java.util.Optional;

/**
 * One privilege of one grantee. A role is held as USAGE on it.
 *
 * @param on empty for the account
 * @param signature the argument types of the function or procedure that it is on; otherwise empty
 * @param future for a future grant, the kind of object in that schema or database, such as VIEW; otherwise empty
 * @param grantee such as "role reader"
 */
public record Privilege(
        String name, Optional<Id> on, String signature, String future, String grantee, boolean isGrantable) {
    public static final String OWNERSHIP = "OWNERSHIP";

    public boolean isOn(Id object) {
        return future.isEmpty() && on.equals(Optional.of(object));
    }

    /** Whether it says who owns an object that exists. */
    public boolean isOwnership() {
        return name.equals(OWNERSHIP) && future.isEmpty();
    }

    /** Whether it gives a role, whose {@link #subject} is then written as a grantee is. */
    public boolean isMembership() {
        return name.equals("USAGE")
                && future.isEmpty()
                && on.filter(id -> id.family().words().endsWith("ROLE")).isPresent();
    }

    /** Such as "gold.sales", or "future views in gold". */
    public String subject() {
        return futureWords()
                + on.map(id -> (id.family().depth() == 3 || !future.isEmpty() ? "" : Names.words(id.family()) + " ")
                                + id)
                        .orElse("the account");
    }

    /** Such as "future views in ", or nothing. */
    public String futureWords() {
        return future.isEmpty()
                ? ""
                : "future " + future.toLowerCase(Locale.ROOT).replaceFirst("y$", "ie") + "s in ";
    }

    /** The grantee's name alone. */
    public String holder() {
        return grantee.replaceFirst("^(database role|\\w+) ", "");
    }

    public boolean hasSubjectOf(Privilege other) {
        return on.equals(other.on) && signature.equals(other.signature) && future.equals(other.future);
    }

    Privilege on(Id object, String arguments, String futureKind) {
        return new Privilege(name, Optional.of(object), arguments, futureKind, grantee, isGrantable);
    }

    Privilege grantable(boolean state) {
        return new Privilege(name, on, signature, future, grantee, state);
    }
}
