package dev.firn.schema;

import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.effect.Signatures;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one step does to privileges. They go with their object, unless a replacement copies them.
 *
 * @see <a href="https://docs.snowflake.com/en/sql-reference/sql/grant-privilege">GRANT</a>
 */
final class PrivilegeReplay {
    private PrivilegeReplay() {}

    static Schema after(Step step) {
        Set<Privilege> held = new LinkedHashSet<>(step.before().privileges());
        if (step.statement() instanceof Command.Grant grant) {
            named(grant, step).forEach(privilege -> apply(grant, privilege, held));
        } else if (step.effect().deed() == Effect.Deed.MOVE) {
            held.clear();
            step.before().privileges().forEach(privilege -> held.add(moved(privilege, step)));
        } else if (!held.isEmpty()
                && (step.statement() instanceof Create || step.statement() instanceof Command.Drop)) {
            followLifetimes(step, held);
        }
        return held.equals(step.before().privileges())
                ? step.after()
                : step.after().with(held);
    }

    private static void apply(Command.Grant grant, Privilege named, Set<Privilege> held) {
        if (grant.revoke() && grant.grantOption()) {
            if (held.remove(named)) {
                held.add(named.grantable(false));
            }
        } else if (grant.revoke()) {
            held.removeIf(other -> other.hasSubjectOf(named)
                    && other.grantee().equals(named.grantee())
                    && (other.name().equals(named.name()) || (named.name().equals("ALL") && !other.isOwnership())));
        } else if (named.name().equals(Privilege.OWNERSHIP)) {
            held.removeIf(other -> other.hasSubjectOf(named)
                    && (other.name().equals(Privilege.OWNERSHIP)
                            || grant.ending().equals("REVOKE")));
            held.add(named.grantable(false));
        } else if (!held.contains(named.grantable(true))) {
            held.remove(named.grantable(false));
            held.add(named);
        }
    }

    private static void followLifetimes(Step step, Set<Privilege> held) {
        boolean copies =
                step.statement() instanceof Create create && create.modifiers().contains("COPY GRANTS");
        List<DatabaseObject> before =
                step.was().stream().flatMap(DatabaseObject::definitions).toList();
        Stream.concat(before.stream(), step.ended().stream().flatMap(DatabaseObject::definitions))
                .filter(gone -> step.after()
                        .find(gone.key())
                        .filter(now -> now.born().equals(gone.born()))
                        .isEmpty())
                .forEach(gone -> {
                    String asGrantee = gone.key().toString();
                    held.removeIf(privilege -> privilege.grantee().equals(asGrantee)
                            || (privilege.on().equals(Optional.of(gone.id()))
                                    && privilege.signature().equals(gone.key().signature())
                                    && (!copies || privilege.isOwnership())));
                });
        step.now().stream()
                .flatMap(DatabaseObject::definitions)
                .filter(now -> now.born().equals(step.action())
                        && !(copies && before.stream().anyMatch(was -> was.key().equals(now.key()))))
                .forEach(now -> held.addAll(step.before().promisedFor(now)));
    }

    private static List<Privilege> named(Command.Grant grant, Step step) {
        ObjectKind kind = grant.bulk().isEmpty()
                ? grant.kind()
                : grant.bulk().endsWith("DATABASE") ? ObjectKind.DATABASE : ObjectKind.SCHEMA;
        Optional<Id> on = kind == null || grant.on() == null
                ? Optional.empty()
                : Optional.of(step.namespace().id(kind, grant.on()));
        Stream<Privilege> stated = grant.privileges().stream()
                .map(name -> new Privilege(
                        name.replace(" PRIVILEGES", ""),
                        on,
                        grant.signature() == null ? "" : Signatures.of(grant.signature()),
                        grant.bulk().startsWith("FUTURE") ? grant.type() : "",
                        Names.words(grant.granteeKind()) + " "
                                + step.namespace()
                                        .qualify(grant.granteeKind(), grant.grantee())
                                        .display(),
                        grant.grantOption()));
        return !grant.bulk().startsWith("ALL")
                ? stated.toList()
                : stated.flatMap(privilege -> step.before().objects().stream()
                                .filter(object -> object.kind() == grant.kind()
                                        && object.containers().contains(on.orElseThrow()))
                                .flatMap(DatabaseObject::definitions)
                                .map(object ->
                                        privilege.on(object.id(), object.key().signature(), "")))
                        .toList();
    }

    private static Privilege moved(Privilege privilege, Step step) {
        return privilege
                .on()
                .flatMap(step.before()::find)
                .flatMap(step.after()::laterSelf)
                .map(now -> privilege.on(now.id(), privilege.signature(), privilege.future()))
                .orElse(privilege);
    }
}
