package dev.firn.local.account;

import dev.firn.local.session.Context;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Statement;
import java.util.stream.Stream;

/**
 * In most teams an administrator makes the warehouses, and the migrations only name them. A session that asks for this
 * at login finds each one there when it first uses it.
 */
public final class AssumedWarehouses {
    /** The login's parameter, which is true or absent. */
    public static final String PARAMETER = "FIRN_ASSUME_WAREHOUSES";

    private AssumedWarehouses() {}

    public static void provide(Context context, Statement statement) {
        namedIn(statement).forEach(name -> Administration.plain(context, ObjectKind.WAREHOUSE, name, context.role()));
    }

    private static Stream<Name> namedIn(Statement statement) {
        if (statement instanceof Command.Use use && use.kind() == ObjectKind.WAREHOUSE) {
            return Stream.of(use.name());
        } else if (statement instanceof Command.Grant grant && grant.kind() == ObjectKind.WAREHOUSE) {
            return Stream.ofNullable(grant.on());
        } else if (statement instanceof Create create) {
            return namedIn(create.options());
        }
        return statement instanceof Alter alter && alter.change() instanceof Alter.SetOptions set
                ? namedIn(set.options())
                : Stream.of();
    }

    private static Stream<Name> namedIn(Options options) {
        return Stream.of("WAREHOUSE", "INITIALIZATION_WAREHOUSE")
                .flatMap(option -> options.text(option).stream())
                .map(Name::parse);
    }
}
