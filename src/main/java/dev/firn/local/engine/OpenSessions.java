package dev.firn.local.engine;

import dev.firn.local.api.Session;
import dev.firn.local.session.Access;
import dev.firn.local.session.Arguments;
import dev.firn.local.session.Context;
import dev.firn.local.session.Features;
import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The clients' sessions, so that one can cancel another's statement. */
final class OpenSessions {
    private final Map<Long, Context> byId = new ConcurrentHashMap<>();

    void register(Features features) {
        features.addSystemFunction("CURRENT_SESSION", DataType.TEXT, (context, given) -> String.valueOf(context.id()));
        features.addSystemFunction("SYSTEM$CANCEL_ALL_QUERIES", DataType.TEXT, this::cancel);
    }

    Session open(Context context) {
        byId.put(context.id(), context);
        return new LocalSession(context, () -> byId.remove(context.id()));
    }

    // https://docs.snowflake.com/en/sql-reference/functions/system_cancel_all_queries
    private String cancel(Context caller, Arguments given) {
        Context other = byId.get(given.only("1").whole("1").orElseThrow(() -> given.missing("1")));
        if (other == null || other.id() == caller.id()) {
            return "0 cancelled.";
        }
        String user = other.settings().user();
        Access access = caller.access();
        boolean allowed = !caller.settings().enforced()
                || user.equals(caller.settings().user())
                || caller.stored(ObjectKind.USER, Name.of(user))
                        .filter(access::owns)
                        .isPresent()
                || Optional.ofNullable(other.settings().current(ObjectKind.WAREHOUSE))
                        .flatMap(name -> caller.stored(ObjectKind.WAREHOUSE, Name.of(name)))
                        .filter(warehouse -> access.holds(warehouse, "OPERATE"))
                        .isPresent();
        if (!allowed) {
            throw Access.insufficientOnAccount("OPERATE on the other session's warehouse, or OWNERSHIP of its user");
        }
        caller.store().announce(() -> other.setCancelled(true));
        return "Cancelled what session " + other.id() + " was running.";
    }
}
