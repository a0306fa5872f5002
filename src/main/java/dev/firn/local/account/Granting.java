package dev.firn.local.account;

import dev.firn.local.api.EngineException;
import dev.firn.local.api.Result;
import dev.firn.local.session.Access;
import dev.firn.local.session.Context;
import dev.firn.local.session.Errors;
import dev.firn.local.session.Grants;
import dev.firn.local.session.Grants.Grant;
import dev.firn.local.store.Entry;
import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Signatures;
import dev.firn.sql.tree.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One GRANT or REVOKE. Where privileges are not enforced it is recorded all the same, and none of its rules applies.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/grant-privilege">GRANT</a>
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/revoke-privilege">REVOKE</a>
 */
final class Granting {
    private final Context context;
    private final Command.Grant statement;
    private final boolean enforced;
    private final String scope;
    private final Entry grantee;
    private final Access access;

    Granting(Context context, Command.Grant statement) {
        this.context = context;
        this.statement = statement;
        this.enforced = context.settings().enforced();
        this.scope = statement.on() == null || statement.bulk().startsWith("FUTURE") ? statement.type() : Grants.OWN;
        statement.privileges().forEach(privilege -> Privileges.check(privilege, statement.type(), enforced));
        this.grantee = Administration.named(context, statement.granteeKind(), statement.grantee());
        this.access = context.access();
    }

    static Result run(Context context, Command.Grant statement) {
        context.transaction().commitBeforeDefinition();
        return context.transaction().write(() -> new Granting(context, statement).apply());
    }

    Result apply() {
        checkForm();
        List<Entry> targets = targets();
        boolean transfers = scope.equals(Grants.OWN) && statement.privileges().contains(Access.OWNERSHIP);
        for (Entry target : targets) {
            checkGrantee(target);
            if (!transfers) {
                change(context.latest(target));
            } else if (!statement.revoke()) {
                Ownership.transfer(context, context.latest(target), grantee, statement.ending(), !isBulk());
            }
        }
        return isBulk()
                ? Result.status(
                        Result.Kind.DDL, "Statement executed successfully. " + targets.size() + " objects affected.")
                : Result.done();
    }

    private boolean isBulk() {
        return statement.bulk().startsWith("ALL");
    }

    private void checkForm() {
        boolean ownership = statement.privileges().contains(Access.OWNERSHIP);
        refuseIf(ownership && statement.privileges().size() > 1, "OWNERSHIP must be granted by itself.");
        refuseIf(
                ownership && statement.revoke() && scope.equals(Grants.OWN),
                "OWNERSHIP can only be transferred, not revoked.");
        refuseIf(ownership && grantee.kind() == ObjectKind.USER, "A user cannot own an object.");
        refuseIf(
                !ownership && !statement.revoke() && !statement.ending().isEmpty(),
                "CURRENT GRANTS goes with OWNERSHIP only.");
        refuseIf(isBulk() && statement.type().equals("PIPE"), "Bulk grants on pipes are not allowed.");
        refuseIf(
                statement.type().equals("SCHEMA") && statement.bulk().matches("ALL|FUTURE"),
                "A schema holds no schemas.");
        refuseIf(
                grantee.kind() == ObjectKind.USER && statement.bulk().startsWith("FUTURE"),
                "Future grants cannot be made to a user.");
    }

    private List<Entry> targets() {
        Name on = statement.on();
        if (on == null) {
            return List.of(Administration.account(context));
        }
        ObjectKind kind = statement.kind();
        if (kind != null && statement.bulk().isEmpty()) {
            return named(context, kind, on, statement.signature());
        }
        Entry container =
                context.require(statement.bulk().endsWith("DATABASE") ? ObjectKind.DATABASE : ObjectKind.SCHEMA, on);
        if (!isBulk()) {
            return List.of(container);
        }
        // A bulk grant passes over the objects that the role may not grant on.
        return context.catalog()
                .all()
                .filter(entry -> entry.typeForGrants().equals(statement.type())
                        && entry.isInside(container.name())
                        && context.sees(entry))
                .filter(entry -> privileges(entry).stream()
                        .anyMatch(privilege -> grantor(entry, privilege).isPresent()))
                .toList();
    }

    /** The object that a statement names. Without a signature, that is every routine of the name. */
    static List<Entry> named(Context context, ObjectKind kind, Name name, @Nullable List<DataType> signature) {
        Entry entry = Administration.named(context, kind, name);
        if (!kind.covers(entry.kind()) && !(kind == ObjectKind.TABLE && entry.kind() == ObjectKind.VIEW)) {
            throw context.sees(entry) ? Errors.wrongKind(entry.kind(), kind) : Errors.missing(kind, entry.name());
        }
        if (kind != ObjectKind.FUNCTION && kind != ObjectKind.PROCEDURE) {
            return List.of(entry);
        }
        List<Entry> overloads = context.catalog().named(kind, entry.name()).toList();
        List<Entry> meant = overloads.stream()
                .filter(routine -> signature == null || routine.variant().equals(Signatures.of(signature)))
                .toList();
        if (meant.isEmpty() && context.settings().enforced()) {
            throw Errors.missing(kind, entry.name());
        }
        return meant.isEmpty() ? overloads : meant;
    }

    private void checkGrantee(Entry target) {
        if (grantee.kind() == ObjectKind.SHARE && !statement.revoke()) {
            ShareType.check(context, statement, target, context.access().require(grantee, Access.OWNERSHIP));
        }
        refuseIf(
                grantee.kind() != ObjectKind.SHARE && statement.privileges().contains("REFERENCE_USAGE"),
                "REFERENCE_USAGE is granted only to a share.");
        if (grantee.kind() == ObjectKind.DATABASE_ROLE) {
            Name database = grantee.name().parent();
            refuseIf(
                    !target.isInside(database)
                            && !(target.kind() == ObjectKind.DATABASE
                                    && target.name().equals(database)),
                    "The database role " + grantee.name() + " can hold nothing outside its database.");
        }
        boolean grantsRole = Access.isRole(target)
                && scope.equals(Grants.OWN)
                && statement.privileges().contains("USAGE");
        if (grantsRole && !statement.revoke() && Access.isRole(grantee)) {
            refuseIf(
                    context.accessOf(Grants.key(target)).includes(Grants.key(grantee))
                            && !Grants.key(grantee).equals("PUBLIC"),
                    "Granting " + target.name() + " to " + grantee.name() + " would make a cycle of roles.");
        }
    }

    private List<String> privileges(Entry target) {
        return statement.privileges().stream()
                .flatMap(privilege ->
                        Privileges.isAll(privilege) ? Privileges.of(statement.type()).stream() : Stream.of(privilege))
                .filter(privilege -> !scope.equals(Grants.OWN) || Privileges.suits(privilege, target))
                .toList();
    }

    private void change(Entry target) {
        boolean all = statement.privileges().stream().anyMatch(Privileges::isAll);
        if (enforced && !all && !isBulk() && privileges(target).isEmpty()) {
            throw Privileges.invalid(
                    statement.privileges().get(0), target.options().has("URL") ? "EXTERNAL STAGE" : "INTERNAL STAGE");
        }
        List<Grant> grants = new ArrayList<>(Grants.on(target));
        List<String> denied = new ArrayList<>();
        for (String privilege : privileges(target)) {
            grantor(target, privilege)
                    .ifPresentOrElse(
                            grantor -> {
                                if (statement.revoke()) {
                                    revoke(grants, privilege, target);
                                } else {
                                    grant(grants, privilege, grantor, target);
                                }
                            },
                            () -> denied.add(privilege));
        }
        if (!denied.isEmpty() && (!all || denied.size() == privileges(target).size())) {
            throw denied(target);
        }
        refuseIf(
                has(grants, "WRITE") && !has(grants, "READ"),
                "The privilege WRITE on a stage cannot be held without READ.");
        if (!grants.equals(Grants.on(target))) {
            context.transaction().save(target.with(new Grants(List.copyOf(grants))));
        }
    }

    private EngineException denied(Entry target) {
        if (scope.equals(Grants.ACCOUNT)) {
            return Access.insufficientOnAccount(Access.MANAGE_GRANTS);
        }
        if (!access.sees(target)) {
            return Errors.missing(target.kind(), target.name());
        }
        return scope.equals(Grants.OWN)
                ? Access.insufficient(access.governing(target), "OWNERSHIP or MANAGE GRANTS")
                : Access.insufficient(
                        target, "MANAGE GRANTS to grant on future objects, or OWNERSHIP of a managed access schema");
    }

    /** The role in whose name the privilege is granted; empty if the session may not grant it. */
    private Optional<String> grantor(Entry target, String privilege) {
        Entry governing = access.governing(target);
        boolean global = scope.equals(Grants.ACCOUNT);
        boolean ownerDecides = scope.equals(Grants.OWN) || (!global && target.has(Access.MANAGED));
        if (!global && !access.sees(target)) {
            return Optional.empty();
        }
        boolean delegates = privilege.equals(Access.MANAGE_GRANTS);
        if (ownerDecides && !delegates && !governing.owner().isEmpty() && access.owns(governing)) {
            return Optional.of(governing.owner());
        }
        return access.granted(target, scope)
                .filter(held -> held.privilege().equals(privilege) && held.grantable() && !held.isFuture())
                .filter(held -> governing.id() == target.id())
                .map(Grant::grantee)
                .findFirst()
                .or(() -> Optional.of(global || governing.owner().isEmpty() ? Access.ADMINISTRATOR : governing.owner())
                        .filter(owner -> (global || delegates)
                                ? access.holdsOnAccount(Access.MANAGE_GRANTS)
                                : access.managesGrantsOn(target)));
    }

    private void grant(List<Grant> grants, String privilege, String grantor, Entry target) {
        if (privilege.equals(Access.OWNERSHIP)) {
            refuseIf(
                    grants.stream().anyMatch(other -> isOf(other, privilege) && !other.isTo(grantee)),
                    "Another role is already to own future objects of the type " + scope + " here.");
            Ownership.requireSubordinate(context, target, grantee);
        }
        Predicate<Grant> same = other ->
                isOf(other, privilege) && other.isTo(grantee) && other.grantor().equals(grantor);
        if (grants.stream().noneMatch(same)) {
            grants.add(new Grant(
                    scope,
                    privilege,
                    Grants.key(grantee),
                    grantee.kind() == ObjectKind.USER,
                    false,
                    grantor,
                    context.now()));
        }
        grants.replaceAll(other -> same.test(other) && statement.grantOption() ? other.withOption(true) : other);
    }

    private void revoke(List<Grant> grants, String privilege, Entry target) {
        boolean everyGrantors =
                access.managesGrantsOn(target) || access.governing(target).id() != target.id();
        Predicate<Grant> held = grant -> isOf(grant, privilege) && grant.isTo(grantee);
        refuseIf(
                grants.stream().anyMatch(held.and(grant -> grant.grantor().isEmpty())),
                "What Snowflake grants to a system role cannot be revoked.");
        Predicate<Grant> meant =
                held.and(grant -> !grant.grantor().isEmpty() && (everyGrantors || access.includes(grant.grantor())));
        boolean passedOn = grants.stream().anyMatch(meant.and(Grant::grantable));
        if (statement.grantOption()) {
            grants.replaceAll(grant -> meant.test(grant) ? grant.withOption(false) : grant);
        } else {
            grants.removeIf(meant);
        }
        if (passedOn) {
            revokeDependents(grants, privilege, Grants.key(grantee), target);
        }
    }

    /** Takes back what a role passed on, once it has no grant option left. */
    private void revokeDependents(List<Grant> grants, String privilege, String role, Entry target) {
        if (role.equals(target.owner())
                || grants.stream()
                        .anyMatch(grant -> isOf(grant, privilege)
                                && grant.grantable()
                                && grant.grantee().equals(role))) {
            return;
        }
        List<Grant> dependents = grants.stream()
                .filter(grant -> isOf(grant, privilege) && grant.grantor().equals(role))
                .toList();
        refuseIf(
                !dependents.isEmpty() && !statement.ending().equals("CASCADE"),
                role + " has granted " + privilege + " to other roles. Revoke it with CASCADE.");
        grants.removeAll(dependents);
        dependents.forEach(grant -> revokeDependents(grants, privilege, grant.grantee(), target));
    }

    private boolean has(List<Grant> grants, String privilege) {
        return grants.stream().anyMatch(grant -> isOf(grant, privilege) && grant.isTo(grantee));
    }

    private boolean isOf(Grant grant, String privilege) {
        return grant.scope().equals(scope) && grant.privilege().equals(privilege);
    }

    private void refuseIf(boolean broken, String rule) {
        if (enforced && broken) {
            throw Errors.refused(rule);
        }
    }
}
