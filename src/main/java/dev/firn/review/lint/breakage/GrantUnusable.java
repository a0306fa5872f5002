package dev.firn.review.lint.breakage;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Privilege;
import dev.firn.schema.Schema;
import dev.firn.schema.Step;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Command;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A role is granted something in a schema or a database that it cannot enter. Roles and grants are often kept elsewhere
 * too, so the rule speaks only where the migrations show that they hold them.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/security-access-control-overview">Access control</a>
 */
final class GrantUnusable extends Rule {
    private static final Pattern SYSTEM_ROLE = Pattern.compile("role (public|(account|sys|security|user|org)admin)");

    GrantUnusable() {
        super(Basis.END_STATE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        boolean isAllRead = subject.head().files().stream()
                .flatMap(file -> file.unread().stream())
                .noneMatch(
                        unread -> unread.piece().text().toUpperCase(Locale.ROOT).contains("GRANT "));
        Set<List<Object>> judged = new HashSet<>();
        for (Step step : isAllRead ? subject.steps() : List.<Step>of()) {
            for (Privilege granted : grantedBy(step, subject.end())) {
                for (Id container : containers(subject.end(), granted)) {
                    if (judged.add(List.of(granted.grantee(), container))
                            && isShutOut(subject, step, granted.grantee(), container)) {
                        String place = Names.words(container.family()) + " " + container;
                        report.accept(new Objection(
                                Place.of(step.action()),
                                granted.grantee() + " " + container,
                                "This grants %s on %s to %s, which has no USAGE on the %s."
                                        .formatted(granted.name(), granted.subject(), granted.grantee(), place),
                                "The grant succeeds, and the role is still told that the object does not exist.",
                                "add grant usage on %s to %s.".formatted(place, granted.grantee())));
                    }
                }
            }
        }
    }

    private static List<Privilege> grantedBy(Step step, Schema end) {
        return step.statement() instanceof Command.Grant grant
                        && grant.granteeKind().words().endsWith("ROLE")
                ? step.after().privileges().stream()
                        .filter(held -> !step.before().privileges().contains(held)
                                && end.privileges().contains(held))
                        .filter(held -> !held.name().equals(Privilege.OWNERSHIP)
                                && !held.isMembership()
                                && !SYSTEM_ROLE.matcher(held.grantee()).matches())
                        .toList()
                : List.of();
    }

    /** What must be entered to use the privilege. A database role can always enter its database. */
    private static List<Id> containers(Schema schema, Privilege granted) {
        return granted.on().flatMap(schema::find).filter(object -> object.kind().depth() > 1).stream()
                .flatMap(object -> Stream.concat(
                        Stream.of(object.id()).filter(id -> !granted.future().isEmpty()), object.containers().stream()))
                .filter(id ->
                        id.family() == ObjectKind.SCHEMA || granted.grantee().startsWith("role "))
                .toList();
    }

    private static boolean isShutOut(Subject subject, Step step, String grantee, Id container) {
        Schema end = subject.end();
        // A role that only bundles privileges is used through those that hold it, which may bring the USAGE.
        Set<String> roles = Stream.concat(
                        Stream.of(grantee), end.privileges().stream().map(Privilege::grantee))
                .distinct()
                .filter(holder ->
                        holder.equals(grantee) || !SYSTEM_ROLE.matcher(holder).matches())
                .map(end::rolesOf)
                .filter(held -> held.contains(grantee))
                .flatMap(Set::stream)
                .collect(Collectors.toSet());
        // USAGE that is revoked later was there for the grant.
        return !enters(end, roles, container)
                && isKeptHere(subject, roles, container)
                && !isTakenToEnter(subject, grantee, container)
                && Stream.concat(Stream.of(step), subject.deploy().following(step).stream())
                        .noneMatch(later -> enters(later.after(), roles, container));
    }

    /** A role to which the base has long granted things in there gets in by some way that the migrations do not show. */
    private static boolean isTakenToEnter(Subject subject, String grantee, Id container) {
        return subject.change().map(change -> change.base().objects()).stream()
                .anyMatch(base -> base.privileges().stream()
                        .anyMatch(held -> held.grantee().equals(grantee)
                                && containers(base, held).contains(container)
                                && !enters(base, base.rolesOf(grantee), container)));
    }

    /** Any privilege on a container lets a role in. */
    private static boolean enters(Schema schema, Set<String> roles, Id container) {
        return schema.privileges().stream().anyMatch(held -> held.isOn(container) && roles.contains(held.grantee()));
    }

    /** Whether the migrations would show it, if one of these roles could enter. */
    private static boolean isKeptHere(Subject subject, Set<String> roles, Id container) {
        Schema end = subject.end();
        List<Step> history = subject.head().fromEmpty().steps();
        Predicate<String> isCreated = role -> end.objects().stream()
                .anyMatch(object -> object.key().toString().equals(role));
        Predicate<String> entersAnother = role -> end.privileges().stream()
                .anyMatch(held -> held.grantee().equals(role)
                        && held.future().isEmpty()
                        && held.on()
                                .filter(id -> id.family() == container.family())
                                .isPresent());
        boolean knowsContainer =
                end.find(container).filter(found -> !found.born().isOutline()).isPresent()
                        || end.privileges().stream()
                                .anyMatch(held -> held.isOn(container) && isCreated.test(held.grantee()));
        // A role that a migration acts as may own it.
        boolean mayOwn = history.stream()
                .anyMatch(earlier -> earlier.statement() instanceof Command.Use use
                        && use.kind() == ObjectKind.ROLE
                        && roles.contains("role " + use.name().display()));
        // Under another name for this database, a grant on all its schemas is not seen to reach them.
        boolean mayHaveAll = history.stream()
                .anyMatch(earlier -> earlier.statement() instanceof Command.Grant grant
                        && grant.kind() == ObjectKind.SCHEMA
                        && grant.bulk().endsWith("DATABASE")
                        && roles.contains(Names.words(grant.granteeKind()) + " "
                                + grant.grantee().display())
                        && !Name.of(subject.head().home().database()).equals(grant.on())
                        && !end.has(Id.of(ObjectKind.DATABASE, Objects.requireNonNull(grant.on()))));
        return knowsContainer
                && !mayOwn
                && !mayHaveAll
                && roles.stream()
                        .filter(role -> !role.equals("role public") && !role.startsWith("user "))
                        .allMatch(role -> !SYSTEM_ROLE.matcher(role).matches()
                                && isCreated.or(entersAnother).test(role));
    }
}
