package dev.firn.schema;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.effect.Effect;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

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
            for (Privilege privilege : named(grant, step)) {
                if (grant.revoke() || privilege.name().equals("OWNERSHIP")) {
                    held.removeIf(other -> isEndedBy(other, privilege, grant));
                }
                if (!grant.revoke()) {
                    held.add(privilege);
                }
            }
        } else if (step.effect().deed() == Effect.Deed.MOVE) {
            held.clear();
            step.before().privileges().forEach(privilege -> held.add(moved(privilege, step)));
        } else if (!held.isEmpty()) {
            boolean copies = step.statement() instanceof Create create
                    && create.modifiers().contains("COPY GRANTS");
            step.ended().stream()
                    .filter(gone -> !copies
                            && step.after()
                                    .find(gone.id())
                                    .map(now -> now.overloads().size()
                                            <= gone.overloads().size())
                                    .orElse(true))
                    .forEach(gone -> held.removeIf(privilege -> privilege.on().equals(Optional.of(gone.id()))));
            step.now()
                    .filter(now -> now.born().equals(step.action())
                            && !(copies && step.was().isPresent()))
                    .ifPresent(now -> held.addAll(promised(now, step)));
        }
        return held.equals(step.before().privileges())
                ? step.after()
                : step.after().with(held);
    }

    private static boolean isEndedBy(Privilege held, Privilege named, Command.Grant grant) {
        if (!held.on().equals(named.on()) || !held.future().equals(named.future())) {
            return false;
        }
        return grant.revoke()
                ? !grant.grantOption()
                        && held.grantee().equals(named.grantee())
                        && (named.name().equals("ALL") || named.name().equals(held.name()))
                : held.name().equals("OWNERSHIP") || grant.ending().equals("REVOKE");
    }

    private static List<Privilege> named(Command.Grant grant, Step step) {
        ObjectKind kind = grant.bulk().isEmpty()
                ? grant.kind()
                : grant.bulk().endsWith("DATABASE") ? ObjectKind.DATABASE : ObjectKind.SCHEMA;
        Optional<Id> on = kind == null || grant.on() == null
                ? Optional.empty()
                : Optional.of(step.namespace().id(kind, grant.on()));
        List<Optional<Id>> objects = grant.bulk().startsWith("ALL")
                ? step.before().objects().stream()
                        .filter(object -> object.kind() == grant.kind()
                                && containers(object, step).contains(on))
                        .map(object -> Optional.of(object.id()))
                        .toList()
                : List.of(on);
        String grantee =
                Names.words(grant.granteeKind()) + " " + grant.grantee().display();
        return objects.stream()
                .flatMap(object -> grant.privileges().stream()
                        .map(name -> new Privilege(
                                name.replace(" PRIVILEGES", ""),
                                object,
                                grant.bulk().startsWith("FUTURE") ? grant.type() : "",
                                grantee)))
                .toList();
    }

    /** A schema's future grants for a kind set its database's aside. */
    private static List<Privilege> promised(DatabaseObject object, Step step) {
        return containers(object, step).stream()
                .map(container -> step.before().privileges().stream()
                        .filter(privilege -> privilege.on().equals(container)
                                && privilege.future().equals(object.kind().words()))
                        .map(privilege -> privilege.movedTo(object.id()))
                        .toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** Its schema, then its database. */
    private static List<Optional<Id>> containers(DatabaseObject object, Step step) {
        Name name = object.name();
        Optional<Id> database = Optional.of(Id.of(
                ObjectKind.DATABASE,
                Name.of(
                        name.size() == object.kind().depth()
                                ? name.parts().get(0)
                                : step.namespace().database())));
        return object.kind().depth() == 3
                ? List.of(Optional.of(Id.of(ObjectKind.SCHEMA, name.parent())), database)
                : List.of(database);
    }

    private static Privilege moved(Privilege privilege, Step step) {
        return privilege
                .on()
                .flatMap(step.before()::find)
                .flatMap(step.after()::laterSelf)
                .map(now ->
                        new Privilege(privilege.name(), Optional.of(now.id()), privilege.future(), privilege.grantee()))
                .orElse(privilege);
    }
}
