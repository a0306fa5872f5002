package dev.firn.local.engine;

import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.OptionRules;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Options;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Which objects are transient, and what that rules out. See https://docs.snowflake.com/en/user-guide/tables-temp-transient */
final class Permanence {
    private static final Set<ObjectKind> CAN_BE_TRANSIENT =
            EnumSet.of(ObjectKind.DATABASE, ObjectKind.SCHEMA, ObjectKind.TABLE, ObjectKind.DYNAMIC_TABLE);

    private Permanence() {}

    /** The statement, with TRANSIENT added for what is created in a transient schema or database. */
    static Create settled(Context context, Create create) {
        List<String> modifiers = new ArrayList<>(create.modifiers());
        boolean temporary = modifiers.contains("TEMPORARY");
        if (modifiers.contains("TRANSIENT") && (temporary || !CAN_BE_TRANSIENT.contains(create.kind()))) {
            throw Errors.refused("This " + create.kind().words() + " cannot be transient.");
        }
        Name full = context.qualify(create.kind(), create.name());
        if (CAN_BE_TRANSIENT.contains(create.kind())
                && full.size() > 1
                && !temporary
                && !modifiers.contains("TRANSIENT")
                && context.stored(ObjectKind.holding(full), full.parent())
                        .filter(parent -> parent.has("TRANSIENT"))
                        .isPresent()) {
            modifiers.add("TRANSIENT");
        }
        checkRetention(temporary || modifiers.contains("TRANSIENT"), create.options());
        return new Create(
                create.kind(),
                create.name(),
                create.mode(),
                modifiers,
                create.options(),
                create.definition(),
                create.attachments());
    }

    static void checkRetention(boolean fleeting, Options options) {
        options.text("DATA_RETENTION_TIME_IN_DAYS")
                .filter(days -> fleeting && !days.matches("[01]"))
                .ifPresent(days -> {
                    throw OptionRules.invalid("DATA_RETENTION_TIME_IN_DAYS", days);
                });
    }
}
