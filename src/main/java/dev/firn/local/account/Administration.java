package dev.firn.local.account;

import dev.firn.local.session.Context;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Options;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** What an administrator sets up once on a real account, and a session of the local driver finds ready. */
public final class Administration {
    private static final Set<String> SYSTEM_ROLES =
            Set.of("ACCOUNTADMIN", "SECURITYADMIN", "USERADMIN", "SYSADMIN", "PUBLIC");
    private static final Set<ObjectKind> PROVIDED =
            EnumSet.of(ObjectKind.ROLE, ObjectKind.USER, ObjectKind.RESOURCE_MONITOR, ObjectKind.STORAGE_INTEGRATION);

    private Administration() {}

    /** As {@link Context#require}, but a role, user, monitor or integration is created if the session is provisioned. */
    public static Entry require(Context context, ObjectKind kind, Name name) {
        boolean system = kind == ObjectKind.ROLE
                && (SYSTEM_ROLES.contains(name.last())
                        || name.last().equals(context.settings().role()));
        if (system || (context.settings().provisioned() && PROVIDED.contains(kind))) {
            provide(context, kind, name);
        }
        return context.require(kind, name);
    }

    public static void provide(Context context, ObjectKind kind, Name name) {
        if (context.find(kind, name).isEmpty()) {
            context.run(
                    new Create(kind, name, Create.Mode.IF_NOT_EXISTS, List.of(), Options.NONE, new Definition.Plain()));
        }
    }
}
