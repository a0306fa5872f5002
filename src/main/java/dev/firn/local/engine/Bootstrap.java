package dev.firn.local.engine;

import dev.firn.local.account.Administration;
import dev.firn.local.api.EngineException;
import dev.firn.local.api.Session;
import dev.firn.local.session.Access;
import dev.firn.local.session.Context;
import dev.firn.local.store.AccountCatalog;
import dev.firn.local.store.Stored;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Script;
import java.util.Optional;

/**
 * Marks an account that an administrator's script has set up. Only such an account enforces privileges.
 *
 * @param script the text that last ran to its end
 */
@Stored("bootstrap(script)")
record Bootstrap(String script) {
    static Optional<Bootstrap> of(AccountCatalog catalog) {
        return catalog.named(ObjectKind.ROLE, Name.of(Access.ADMINISTRATOR))
                .findFirst()
                .flatMap(account -> account.find(Bootstrap.class));
    }

    /** Runs the script on an empty account, and again whenever it changes. One that began without is left so. */
    static void apply(Context administrator, String script) {
        boolean isDue = of(administrator.catalog())
                .map(earlier -> !earlier.script().equals(script))
                .orElseGet(() -> administrator.catalog().all().findAny().isEmpty());
        if (!isDue) {
            return;
        }
        administrator.settings().lend(Access.ADMINISTRATOR);
        administrator.settings().use(ObjectKind.ROLE, Access.ADMINISTRATOR);
        try (Session session = new LocalSession(administrator, new OpenSessions())) {
            administrator.store().batch(() -> {
                mark(administrator, "");
                Script.split(script).forEach(piece -> run(session, piece));
                mark(administrator, script);
            });
        }
    }

    private static void run(Session session, Script.Piece piece) {
        try {
            if (piece.snowflakeOnly().isEmpty()) {
                session.run(piece.text());
            }
        } catch (EngineException failure) {
            throw new EngineException(
                    failure.code(),
                    failure.sqlState(),
                    "Line %d of the bootstrap script failed: %s\nCorrect it. The script runs again from the top whenever it changes."
                            .formatted(piece.position().line(), failure.getMessage()));
        }
    }

    private static void mark(Context context, String script) {
        context.transaction()
                .write(() -> context.transaction()
                        .save(Administration.account(context).with(new Bootstrap(script))));
    }
}
