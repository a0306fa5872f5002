package dev.firn.local.account;

import dev.firn.local.api.EngineException;
import dev.firn.local.session.Access;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Grants;
import dev.firn.local.session.Grants.Grant;
import dev.firn.local.store.Entry;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who owns an object and what is granted on it, from its creation through a transfer to the end of a role. */
public final class Ownership {
    private static final Set<ObjectKind> RENAMED_AS_IF_CREATED =
            EnumSet.of(ObjectKind.DATABASE, ObjectKind.SCHEMA, ObjectKind.TABLE, ObjectKind.DYNAMIC_TABLE);

    private Ownership() {}

    /** The primary role alone counts for CREATE. A temporary object needs no privilege beyond its schema's. */
    public static void requireMayCreate(Context context, Create create, Name full) {
        Access access = context.accessOf(context.role());
        ObjectKind kind = create.kind();
        if (kind == ObjectKind.RESOURCE_MONITOR) {
            access.requireAdministrator();
        } else if (full.size() == 1) {
            access.requireOnAccount("CREATE " + (kind.isIntegration() ? "INTEGRATION" : kind.words()));
        } else if (!create.modifiers().contains("TEMPORARY") || kind == ObjectKind.VIEW) {
            access.require(
                    context.lookUp(ObjectKind.holding(full), full.parent()),
                    (create.modifiers().contains("MATERIALIZED") ? "CREATE MATERIALIZED " : "CREATE ") + kind.words());
        }
        if (create.modifiers().contains("TEMPORARY")) {
            // It would hide the object of that name.
            context.stored(kind, full).ifPresent(hidden -> access.require(hidden, Access.OWNERSHIP));
        }
    }

    /** A move needs what creating the object there would, and for some kinds so does a new name. */
    public static void requireMayRename(Context context, Entry entry, Name to) {
        ObjectKind kind = entry.kind();
        boolean moves = !to.parent().equals(entry.name().parent());
        if (moves && kind == ObjectKind.DATABASE_ROLE) {
            throw Errors.refused("A database role cannot move to another database.");
        }
        if (moves || (RENAMED_AS_IF_CREATED.contains(kind) && !Context.isTemporary(entry))) {
            requireMayCreate(context, Administration.creation(kind, to), to);
        }
        if (moves && kind.depth() == 3 && context.settings().enforced()) {
            Entry schema = context.lookUp(ObjectKind.SCHEMA, to.parent());
            if (schema.has(Access.MANAGED) && !context.accessOf(entry.owner()).owns(schema)) {
                throw Errors.refused("Only what belongs to the owner of the managed access schema " + schema.name()
                        + " can move into it.");
            }
        }
    }

    /**
     * A new object with the grants that it starts with: those of the one that it replaces or copies if it says COPY
     * GRANTS, or else the future grants of its schema, or failing any, those of its database.
     */
    public static Entry begin(Context context, Create create, Entry fresh, @Nullable Entry replaced) {
        Entry model = create.definition() instanceof Definition.Copy copy && replaced == null
                ? context.lookUp(ObjectKind.TABLE, copy.source())
                : replaced;
        if (create.definition() instanceof Definition.Clone
                && create.modifiers().contains("COPY GRANTS")
                && model == null) {
            return fresh;
        }
        if (model != null && create.modifiers().contains("COPY GRANTS") && fresh.kind() != ObjectKind.DATABASE) {
            return fresh.with(new Grants(Grants.on(model, Grants.OWN).toList()));
        }
        Entry entry = fresh;
        List<Grant> grants = new ArrayList<>();
        for (Grant future : futureGrants(context, fresh)) {
            if (future.privilege().equals(Access.OWNERSHIP)) {
                entry = entry.ownedBy(future.grantee());
            } else if (Privileges.suits(future.privilege(), fresh)) {
                grants.add(new Grant(
                        Grants.OWN,
                        future.privilege(),
                        future.grantee(),
                        false,
                        future.grantable(),
                        "",
                        context.now()));
            }
        }
        String grantor = context.access().governing(entry).owner();
        return grants.isEmpty()
                ? entry
                : entry.with(new Grants(
                        grants.stream().map(grant -> grant.by(grantor)).toList()));
    }

    private static List<Grant> futureGrants(Context context, Entry fresh) {
        boolean managed = context.access().governing(fresh).id() != fresh.id();
        for (Name name = fresh.name(); name.size() > 1 && !Context.isTemporary(fresh); name = name.parent()) {
            Entry container =
                    context.stored(ObjectKind.holding(name), name.parent()).orElseThrow();
            List<Grant> found = Grants.on(container, fresh.typeForGrants())
                    .filter(grant -> !(managed
                            && container.kind() == ObjectKind.DATABASE
                            && grant.privilege().equals(Access.OWNERSHIP)))
                    .toList();
            if (!found.isEmpty()) {
                return found;
            }
        }
        return List.of();
    }

    /** https://docs.snowflake.com/en/sql-reference/sql/grant-ownership */
    static void transfer(Context context, Entry entry, Entry role, String currentGrants, boolean alone) {
        String heir = Grants.key(role);
        if (context.settings().enforced()) {
            checkTransfer(context, entry, role, currentGrants);
        }
        Entry handed = context.settings().enforced()
                ? context.features().type(entry.kind()).handOver(context, entry, alone)
                : entry;
        // The grants of a role say who holds it, and stay.
        boolean revokes = currentGrants.equals("REVOKE") && !Access.isRole(entry);
        List<Grant> kept = Grants.on(handed).stream()
                .filter(grant -> !revokes || !grant.scope().equals(Grants.OWN))
                .map(grant -> grant.grantor().isEmpty() ? grant : grant.by(heir))
                .toList();
        context.transaction().save(handed.ownedBy(heir).with(new Grants(kept)));
    }

    private static void checkTransfer(Context context, Entry entry, Entry role, String currentGrants) {
        Access access = context.access();
        boolean managesGrants = access.managesGrantsOn(entry);
        if (!managesGrants) {
            access.require(access.sees(entry) ? access.governing(entry) : entry, Access.OWNERSHIP);
        }
        if (Administration.isSystemRole(entry)) {
            throw Errors.refused("A system role has no owner to change.");
        }
        Entry governing = access.governing(entry);
        if (governing.id() != entry.id()) {
            requireSubordinate(context, governing, role);
        }
        if (currentGrants.equals("COPY") && !managesGrants && !access.includes(Grants.key(role))) {
            throw Access.insufficient(entry, "MANAGE GRANTS, or the new owner's role, to copy the current grants");
        }
        if (entry.has(Access.MANAGED)
                && Grants.on(entry).stream().anyMatch(grant -> grant.privilege().equals(Access.OWNERSHIP))) {
            throw Errors.refused(
                    "Revoke the future grants of OWNERSHIP in " + entry.name() + " before giving it away.");
        }
        Optional<Grant> outbound = Grants.on(entry, Grants.OWN).findFirst();
        if (currentGrants.isEmpty() && !Access.isRole(entry) && outbound.isPresent()) {
            throw new EngineException(
                    3036,
                    "23001",
                    "SQL execution error: Dependent grant of privilege '%s' on securable '%s' to role '%s' exists. Revoke it first, or say COPY CURRENT GRANTS or REVOKE CURRENT GRANTS."
                            .formatted(
                                    outbound.get().privilege(),
                                    entry.name(),
                                    outbound.get().grantee()));
        }
    }

    /** In a managed access schema, only a role below the schema's owner can be given an object. */
    static void requireSubordinate(Context context, Entry container, Entry role) {
        if (container.has(Access.MANAGED)
                && !context.accessOf(container.owner()).includes(Grants.key(role))) {
            throw Errors.refused("In the managed access schema " + container.name() + ", " + role.name()
                    + " must be a subordinate role of the schema's owner to own an object.");
        }
    }

    /** A dropped role's objects go to the role that drops it, and whatever it was granted ends. */
    static void afterDrop(Context context, Entry gone) {
        rewrite(context, gone, context.role(), grants -> grants.filter(grant -> !grant.isTo(gone)));
    }

    /** Grants and owners name a role or a user, and so follow it to its new name. Any other object has none. */
    public static void afterRename(Context context, Entry before, Name to) {
        if (Access.isRole(before) || before.kind() == ObjectKind.USER) {
            String key = Grants.key(before.renamed(to));
            rewrite(
                    context,
                    before,
                    key,
                    grants -> grants.map(grant -> grant.isTo(before)
                            ? new Grant(
                                    grant.scope(),
                                    grant.privilege(),
                                    key,
                                    grant.toUser(),
                                    grant.grantable(),
                                    grant.grantor(),
                                    grant.created())
                            : grant));
        }
    }

    private static void rewrite(Context context, Entry old, String heir, UnaryOperator<Stream<Grant>> change) {
        Predicate<String> isOld = role -> Access.isRole(old) && role.equals(Grants.key(old));
        for (Entry entry : context.catalog().all().toList()) {
            List<Grant> grants = change.apply(Grants.on(entry).stream())
                    .map(grant -> isOld.test(grant.grantor()) ? grant.by(heir) : grant)
                    .toList();
            if (isOld.test(entry.owner()) || !grants.equals(Grants.on(entry))) {
                context.transaction()
                        .save(entry.ownedBy(isOld.test(entry.owner()) ? heir : entry.owner())
                                .with(new Grants(grants)));
            }
        }
    }
}
