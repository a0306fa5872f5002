package dev.firn.schema;

import java.util.Locale;
import java.util.Optional;

/**
 * One privilege of one grantee.
 *
 * @param on empty for the account
 * @param future for a future grant, the kind of object in that schema or database, such as VIEW; otherwise empty
 * @param grantee such as "role reader"
 */
public record Privilege(String name, Optional<Id> on, String future, String grantee) {
    public boolean isOn(Id object) {
        return future.isEmpty() && on.equals(Optional.of(object));
    }

    /** Such as "gold.sales", or "future views in gold". */
    public String subject() {
        return (future.isEmpty() ? "" : "future " + future.toLowerCase(Locale.ROOT) + "s in ")
                + on.map(id -> (id.family().depth() == 3 || !future.isEmpty() ? "" : Names.words(id.family()) + " ")
                                + id)
                        .orElse("the account");
    }

    Privilege movedTo(Id object) {
        return new Privilege(name, Optional.of(object), "", grantee);
    }
}
