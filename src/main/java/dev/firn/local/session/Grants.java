package dev.firn.local.session;

import dev.firn.local.store.Entry;
import dev.firn.local.store.Stored;
import dev.firn.sql.ObjectKind;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** The privileges that have been granted on an object. They are kept with it, so they go when it is dropped. */
@Stored("granted(grants)")
public record Grants(List<Grant> all) {
    /** The scope of a grant on the object itself. */
    public static final String OWN = "";

    /** The scope of a global privilege. The account has no entry, so the role ACCOUNTADMIN keeps these. */
    public static final String ACCOUNT = "ACCOUNT";

    /**
     * One privilege of one role or user. Holding a role is the privilege USAGE on it.
     *
     * @param scope {@link #OWN}, {@link #ACCOUNT}, or the type of the future objects in this schema or database
     * @param grantee as {@link #key} gives it
     * @param grantor empty for what Snowflake itself grants to the system roles
     */
    @Stored("grant(scope, privilege, grantee, to_user, grantable, grantor, created)")
    public record Grant(
            String scope,
            String privilege,
            String grantee,
            boolean toUser,
            boolean grantable,
            String grantor,
            Instant created) {
        /** The use of a role or a database that Snowflake grants unasked. */
        public static Grant usage(String grantee, String grantor, Instant created) {
            return new Grant(OWN, "USAGE", grantee, false, false, grantor, created);
        }

        public boolean isFuture() {
            return !scope.equals(OWN) && !scope.equals(ACCOUNT);
        }

        public boolean isTo(Entry roleOrUser) {
            return grantee.equals(key(roleOrUser)) && toUser == (roleOrUser.kind() == ObjectKind.USER);
        }

        public Grant by(String role) {
            return new Grant(scope, privilege, grantee, toUser, grantable, role, created);
        }

        public Grant withOption(boolean option) {
            return new Grant(scope, privilege, grantee, toUser, option, grantor, created);
        }
    }

    public static List<Grant> on(Entry entry) {
        return entry.find(Grants.class).map(Grants::all).orElse(List.of());
    }

    public static Stream<Grant> on(Entry entry, String scope) {
        return on(entry).stream().filter(grant -> grant.scope().equals(scope));
    }

    /** How grants and owners name a role or a user: plainly, or a database role in full. */
    public static String key(Entry roleOrUser) {
        if (roleOrUser.kind() == ObjectKind.SHARE) {
            return "SHARE " + roleOrUser.name().last();
        }
        return roleOrUser.kind() == ObjectKind.DATABASE_ROLE
                ? roleOrUser.name().sql()
                : roleOrUser.name().last();
    }
}
