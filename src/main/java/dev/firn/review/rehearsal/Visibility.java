package dev.firn.review.rehearsal;

import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Id;
import dev.firn.schema.Names;
import dev.firn.schema.Privilege;
import dev.firn.schema.Schema;
import dev.firn.sql.Lexer;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Token;
import dev.firn.sql.Wording;
import dev.firn.sql.tree.Attachment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What roles can see in an upgraded schema and could not in the base, or the other way round, apart from plain grants. */
record Visibility(Schema before, Schema after, NewNames renames) {
    private static final String POLICY = "policy";

    List<Difference> differences() {
        List<Difference> differences = new ArrayList<>();
        for (DatabaseObject was : before.definitions()) {
            after.find(was.key())
                    .or(() -> after.find(Id.relation(renames.ofTable(was.name())))
                            .filter(moved -> was.kind().isRelation()))
                    .ifPresent(now -> compare(was, now, differences));
        }
        addHiddenFutureGrants(differences);
        return differences;
    }

    private void compare(DatabaseObject was, DatabaseObject now, List<Difference> differences) {
        String name = was.toString();
        if (was.has("SECURE") && !now.has("SECURE")) {
            differences.add(Difference.exposing(
                    name,
                    "secure",
                    "%s is no longer secure: its readers can see its definition, and it cannot be shared."
                            .formatted(name)));
        }
        Map<String, String> old = protections(was, column -> renames.ofColumn(was.name(), column));
        Map<String, String> present = protections(now, column -> column);
        old.forEach((place, protection) -> {
            boolean columnIsGone = !place.isEmpty()
                    && now.shape().complete()
                    && now.shape().column(place).isEmpty();
            if (!protection.equals(present.get(place)) && !columnIsGone) {
                differences.add(Difference.exposing(
                        subject(name, place),
                        POLICY,
                        present.containsKey(place)
                                ? "%s goes from the %s to the %s."
                                        .formatted(subject(name, place), protection, present.get(place))
                                : "%s has lost the %s, so %s %s."
                                        .formatted(
                                                subject(name, place),
                                                protection,
                                                readers(now),
                                                place.isEmpty() ? "every row" : "its values as they are stored")));
            }
        });
        present.forEach((place, protection) -> {
            if (!old.containsKey(place)
                    && (place.isEmpty() || was.shape().column(place).isPresent())) {
                differences.add(Difference.of(
                        subject(name, place),
                        POLICY,
                        "%s gains the %s, so its readers may see less.".formatted(subject(name, place), protection)));
            }
        });
    }

    /** By column, or under no name for the rows: each policy, and each tag that carries one. */
    private Map<String, String> protections(DatabaseObject object, UnaryOperator<String> newName) {
        Map<String, String> protections = new TreeMap<>();
        for (Attachment attachment : object.attachments()) {
            Id target = Id.of(attachment.kind(), attachment.target());
            if (attachment.kind() != ObjectKind.TAG
                    || Stream.of(before, after)
                            .flatMap(schema -> schema.find(target).stream())
                            .anyMatch(tag -> !tag.attachments().isEmpty())) {
                List<String> arguments =
                        attachment.arguments().stream().map(newName).toList();
                protections.merge(
                        Optional.ofNullable(attachment.column()).map(newName).orElse(""),
                        Names.words(attachment.kind()) + " " + target
                                + (arguments.isEmpty() ? "" : " on " + Names.columns(arguments)),
                        (first, second) -> first + " and " + second);
            }
        }
        return protections;
    }

    private static String subject(String relation, String column) {
        return column.isEmpty() ? relation : relation + "." + Names.column(column);
    }

    private String readers(DatabaseObject relation) {
        List<String> roles = after.privileges().stream()
                .filter(privilege -> privilege.name().equals("SELECT") && privilege.isOn(relation.id()))
                .map(Privilege::holder)
                .distinct()
                .toList();
        return roles.isEmpty() ? "any reader sees" : Names.list(roles) + (roles.size() == 1 ? " sees" : " see");
    }

    /** A schema's future grants for a kind set aside all of its database's, whoever they are to. */
    private void addHiddenFutureGrants(List<Difference> differences) {
        for (Privilege wide : after.privileges()) {
            if (wide.future().isEmpty()
                    || wide.on().orElseThrow().family() != ObjectKind.DATABASE
                    || !before.privileges().contains(wide)) {
                continue;
            }
            for (DatabaseObject schema : before.all(ObjectKind.SCHEMA)) {
                boolean holds = holdsIn(schema.id(), wide, after);
                if (after.has(schema.id())
                        && holds != holdsIn(schema.id(), wide, before)
                        && own(schema.id(), wide, before).isEmpty()
                                != own(schema.id(), wide, after).isEmpty()) {
                    differences.add(new Difference(
                            List.of(schema.toString(), wide.holder()),
                            wide.holder(),
                            "%s %s %s on %s%s: a schema's own future grants hide the database's."
                                    .formatted(
                                            wide.holder(),
                                            holds ? "gains" : "loses",
                                            wide.name().toLowerCase(Locale.ROOT),
                                            wide.futureWords(),
                                            schema)));
                }
            }
        }
    }

    private static boolean holdsIn(Id schema, Privilege wide, Schema all) {
        List<Privilege> own = own(schema, wide, all);
        return own.isEmpty()
                || own.stream()
                        .anyMatch(privilege -> privilege.name().equals(wide.name())
                                && privilege.grantee().equals(wide.grantee()));
    }

    private static List<Privilege> own(Id schema, Privilege wide, Schema all) {
        return all.privileges().stream()
                .filter(privilege -> privilege.on().equals(Optional.of(schema))
                        && privilege.future().equals(wide.future()))
                .toList();
    }

    /** Where a policy stays in its place and gives another answer, or where that cannot be ruled out. */
    List<Difference> answers(RoleViews was, RoleViews now) {
        List<Difference> differences = new ArrayList<>();
        for (DatabaseObject relation : after.objects()) {
            List<Attachment> policies = RoleViews.policies(relation);
            if (policies.isEmpty()
                    || !before.find(relation.id()).map(RoleViews::policies).equals(Optional.of(policies))) {
                continue;
            }
            boolean compares = now.canCompare(was, relation.name());
            List<String> roles = compares ? now.rolesApartFrom(was, relation.name()) : List.of();
            List<Id> ids = policies.stream()
                    .map(policy -> Id.of(policy.kind(), policy.target()))
                    .distinct()
                    .toList();
            List<Id> edited = ids.stream()
                    .filter(id -> !Wording.same(body(before, id), body(after, id)))
                    .toList();
            if (!roles.isEmpty()) {
                differences.add(Difference.exposing(
                        (edited.isEmpty() ? ids : edited).get(0).toString(),
                        POLICY,
                        "%s %s other values or rows in %s, through %s."
                                .formatted(
                                        Names.list(roles),
                                        roles.size() == 1 ? "sees" : "see",
                                        relation,
                                        Names.list(edited.isEmpty() ? ids : edited))));
            }
            edited.stream()
                    .filter(id -> roles.isEmpty()
                            && (!compares || !terms(body(before, id)).equals(terms(body(after, id)))))
                    .forEach(id -> differences.add(Difference.exposing(
                            id.toString(),
                            POLICY,
                            "The policy %s has another body, which may show %s otherwise to some role or user."
                                    .formatted(id, relation))));
        }
        return differences;
    }

    private static String body(Schema schema, Id policy) {
        return schema.find(policy).map(DatabaseObject::bodyText).orElse("");
    }

    /** Its constants and names. While these stay the same, the roles that were tried stand for all. */
    private static Set<String> terms(String body) {
        return Lexer.tokens(body).stream()
                .filter(token -> token.kind() != Token.Kind.COMMENT)
                .map(Token::value)
                .filter(value -> !value.matches("CASE|WHEN|THEN|ELSE|END|IFF|DECODE|IN|NOT|AND|OR|[(),=<>!]*"))
                .collect(Collectors.toSet());
    }
}
