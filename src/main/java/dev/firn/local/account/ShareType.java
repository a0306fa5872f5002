package dev.firn.local.account;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Grants;
import dev.firn.local.session.Listing;
import dev.firn.local.session.ObjectType;
import dev.firn.local.session.OptionRules;
import dev.firn.local.store.Entry;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Options;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Shares, which are recorded with their grants and reach no other account. See https://docs.snowflake.com/en/sql-reference/sql/grant-privilege-share */
final class ShareType implements ObjectType {
    private static final String ACCOUNTS = "ACCOUNTS";

    @Override
    public ObjectKind kind() {
        return ObjectKind.SHARE;
    }

    @Override
    public OptionRules options() {
        return OptionRules.of(kind()).flags("SECURE_OBJECTS_ONLY");
    }

    /** What may be granted to a share. */
    static void check(Context context, Command.Grant grant, Entry target, Entry share) {
        boolean secures = share.options().flag("SECURE_OBJECTS_ONLY", true)
                && (target.kind() == ObjectKind.VIEW || target.kind() == ObjectKind.FUNCTION);
        if (grant.bulk().startsWith("FUTURE")
                || grant.grantOption()
                || !grant.privileges().stream()
                        .allMatch(privilege -> privilege.matches("(REFERENCE_)?USAGE|SELECT|READ|EVOLVE SCHEMA"))) {
            throw Errors.refused(
                    "A share takes USAGE, REFERENCE_USAGE, SELECT, READ and EVOLVE SCHEMA on objects that exist, with no grant option.");
        }
        if (secures && !target.has("SECURE")) {
            throw Errors.refused("Non-secure object " + target.name()
                    + " can only be granted to a share with SECURE_OBJECTS_ONLY = FALSE.");
        }
        Optional<Entry> shared = context.catalog()
                .all(ObjectKind.DATABASE)
                .filter(database -> Grants.on(database, Grants.OWN)
                        .anyMatch(held -> held.isTo(share) && held.privilege().equals("USAGE")))
                .findFirst();
        if (!grant.privileges().equals(List.of("REFERENCE_USAGE"))
                && !shared.map(database -> database.database().equals(target.database()))
                        .orElse(target.kind() == ObjectKind.DATABASE)) {
            throw Errors.refused("A share holds the objects of one database, and needs USAGE on that first.");
        }
    }

    @Override
    public Result verb(Context context, Entry share, Alter.Verb verb) {
        if (!verb.words().endsWith(ACCOUNTS)) {
            return ObjectType.super.verb(context, share, verb);
        }
        Set<Options.Value> accounts =
                new LinkedHashSet<>(verb.words().startsWith("SET") ? List.of() : accounts(share.options()));
        accounts(verb.options()).forEach(verb.words().startsWith("REMOVE") ? accounts::remove : accounts::add);
        context.transaction()
                .save(share.with(
                        share.options().with(ACCOUNTS, new Options.Value("", false, List.copyOf(accounts), Map.of()))));
        return Result.done();
    }

    private static List<Options.Value> accounts(Options options) {
        return options.value(ACCOUNTS).map(Options.Value::items).orElse(List.of());
    }

    @Override
    public void dropped(Context context, Entry share) {
        Ownership.afterDrop(context, share);
    }

    @Override
    public Result describe(Context context, Entry entry) {
        throw EngineException.unsupported("DESCRIBE SHARE");
    }

    @Override
    public Listing<Entry> listing(Context context) {
        return new Listing<Entry>()
                .time("created_on", Entry::created)
                .text("kind", share -> "OUTBOUND")
                .text("name", share -> share.name().last())
                .text(
                        "to",
                        share -> accounts(share.options()).stream()
                                .map(Options.Value::text)
                                .collect(Collectors.joining(", ")))
                .text("owner", Entry::owner)
                .text("comment", Entry::comment);
    }
}
