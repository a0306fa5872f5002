package dev.firn.local.account;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.session.Access;
import dev.firn.local.session.Context;
import dev.firn.local.session.Features;
import dev.firn.local.session.Grants;
import dev.firn.local.session.Settings;
import dev.firn.local.store.Entry;
import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Options;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** The roles of a session: those that it starts with, USE ROLE and USE SECONDARY ROLES. */
public final class SessionRoles {
    private SessionRoles() {}

    static void register(Features features) {
        features.addStatement(Command.UseSecondaryRoles.class, (context, use) -> {
            use.roles().forEach(role -> requireHeld(context, Name.of(role)));
            context.settings().use(use);
            return Result.done(Result.Kind.SESSION);
        });
        features.addSystemFunction(
                "SYSTEM$ENFORCES_PRIVILEGES",
                DataType.BOOLEAN,
                (context, given) -> context.settings().enforced());
        features.addSystemFunction("CURRENT_SECONDARY_ROLES", DataType.TEXT, (context, given) -> secondary(context));
        features.addSystemFunction(
                "IS_ROLE_IN_SESSION",
                DataType.BOOLEAN,
                (context, given) -> new Access(context.catalog(), true, active(context), null)
                        .includes(given.only("1").requiredText("1")));
    }

    /**
     * A user of the account signs in by Snowflake's rules. Any other name stands for a person who holds the role that
     * they ask for, and no other.
     *
     * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/create-user">CREATE USER</a>
     */
    public static void begin(Context context, @Nullable String requested) {
        Settings settings = context.settings();
        Optional<Options> user = context.stored(ObjectKind.USER, Name.of(settings.user()))
                .filter(found -> settings.enforced())
                .map(Entry::options);
        String role = Optional.ofNullable(requested)
                .or(() -> user.map(options -> options.text("DEFAULT_ROLE")
                        .map(written -> Name.parse(written).last())
                        .filter(context.userAccess()::includes)
                        .orElse("PUBLIC")))
                .orElse("SYSADMIN");
        if (user.isEmpty()) {
            settings.lend(role);
        }
        if (settings.enforced()
                && (context.stored(ObjectKind.ROLE, Name.of(role)).isEmpty()
                        || !context.userAccess().includes(role))) {
            throw new EngineException(
                    390_189,
                    "08004",
                    "Role '" + role + "' specified in the connect string does not exist or not authorized."
                            + " Check its spelling, and that the bootstrap script creates it.");
        }
        settings.use(ObjectKind.ROLE, role);
        boolean all = user.isPresent()
                && user.get()
                        .value("DEFAULT_SECONDARY_ROLES")
                        .map(roles -> !roles.items().isEmpty())
                        .orElse(true);
        settings.use(new Command.UseSecondaryRoles(all, List.of()));
    }

    static Entry requireHeld(Context context, Name name) {
        Entry role = Administration.named(context, ObjectKind.ROLE, name);
        if (!context.userAccess().includes(Grants.key(role))) {
            throw new EngineException(
                    3013,
                    "42501",
                    "SQL access control error:\nRequested role '" + role.name()
                            + "' is not assigned to the executing user.  Specify another role to activate.");
        }
        return role;
    }

    private static List<String> active(Context context) {
        return Stream.concat(Stream.of(context.settings().role()), secondaryRoles(context).stream())
                .toList();
    }

    private static List<String> secondaryRoles(Context context) {
        Settings settings = context.settings();
        if (!settings.secondaryRoles().all()) {
            return settings.secondaryRoles().roles();
        }
        Stream<String> granted = context.catalog()
                .all(ObjectKind.ROLE)
                .filter(role -> Grants.on(role, Grants.OWN)
                        .anyMatch(grant -> grant.toUser() && grant.grantee().equals(settings.user())))
                .map(Grants::key);
        return Stream.concat(settings.lentRoles().stream(), granted)
                .filter(role -> !role.equals(settings.role()))
                .distinct()
                .sorted()
                .toList();
    }

    private static String secondary(Context context) {
        String roles = String.join(",", secondaryRoles(context));
        return JsonMapper.shared()
                .createObjectNode()
                .put("roles", roles)
                .put("value", context.settings().secondaryRoles().all() ? "ALL" : roles)
                .toString();
    }
}
