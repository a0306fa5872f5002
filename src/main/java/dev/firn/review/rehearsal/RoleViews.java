package dev.firn.review.rehearsal;

import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Schema;
import dev.firn.sql.Lexer;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Token;
import dev.firn.sql.tree.Attachment;
import dev.firn.warehouse.Row;
import dev.firn.warehouse.Warehouse;
import dev.firn.warehouse.WarehouseException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What each role gets from the relations that have a masking or a row access policy.
 *
 * @param digests for each such relation, of the columns that its policies touch: by role, and as stored under no name
 */
record RoleViews(Map<Name, Map<String, List<String>>> digests) {
    private static final String STORED = "";
    private static final int MOST_ROLES = 25;

    /** The roles are those that the base's policies name and those that may read there, so both sides have the same. */
    static RoleViews read(Sandbox sandbox, Schema schema, Schema base) {
        RoleViews views = new RoleViews(new TreeMap<>());
        List<DatabaseObject> relations = schema.objects().stream()
                .filter(object -> !policies(object).isEmpty())
                .toList();
        if (relations.isEmpty()) {
            return views;
        }
        Warehouse own = sandbox.warehouse();
        Sandbox.ignoringPolicies(own, () -> views.add(STORED, own, relations));
        for (String role : roles(base)) {
            try (Warehouse session =
                    Warehouse.connect(sandbox.environment().asRole(Name.of(role).sql()))) {
                session.execute("use role " + Name.of(role).sql());
                views.add(role, session, relations);
            } catch (WarehouseException noSuchRole) {
                views.digests.values().forEach(byRole -> byRole.remove(role));
            }
        }
        return views;
    }

    static List<Attachment> policies(DatabaseObject object) {
        return object.attachments().stream()
                .filter(attachment -> attachment.kind() != ObjectKind.TAG)
                .toList();
    }

    private static List<String> roles(Schema base) {
        Stream<String> named = base.objects().stream()
                .filter(object -> object.is(ObjectKind.MASKING_POLICY) || object.is(ObjectKind.ROW_ACCESS_POLICY))
                .flatMap(policy -> Lexer.tokens(policy.bodyText()).stream())
                .filter(token ->
                        token.kind() == Token.Kind.STRING && token.value().matches("[A-Z_][A-Z0-9_$]*"))
                .map(Token::value);
        Stream<String> readers = base.privileges().stream()
                .filter(privilege ->
                        privilege.name().equals("SELECT") && privilege.grantee().startsWith("role "))
                .filter(privilege -> privilege
                        .on()
                        .flatMap(base::find)
                        .filter(object -> !policies(object).isEmpty())
                        .isPresent())
                .map(privilege -> Name.parse(privilege.holder()).last());
        return Stream.of(Stream.of("PUBLIC"), named, readers)
                .flatMap(some -> some)
                .distinct()
                .limit(MOST_ROLES)
                .toList();
    }

    private RoleViews add(String role, Warehouse session, List<DatabaseObject> relations) {
        for (DatabaseObject relation : relations) {
            String columns = policies(relation).stream()
                    .flatMap(policy -> Stream.concat(Stream.ofNullable(policy.column()), policy.arguments().stream()))
                    .map(column -> Name.of(column).sql())
                    .collect(Collectors.joining(", "));
            try {
                Row seen = session.queryOne("select count(*) as row_count, hash_agg(%s) as digest from %s"
                        .formatted(columns, relation.name().sql()));
                digests.computeIfAbsent(relation.name(), name -> new TreeMap<>())
                        .put(
                                role,
                                List.of(
                                        seen.text("row_count"),
                                        seen.optionalText("digest").orElse("")));
            } catch (WarehouseException hidden) {
                hidden.rethrowIfUnreachable();
            }
        }
        return this;
    }

    /** Whether both hold the same rows in it, and some, so that what a role gets can be compared. */
    boolean canCompare(RoleViews base, Name relation) {
        List<String> stored = of(relation).get(STORED);
        return stored != null
                && !stored.get(0).equals("0")
                && stored.equals(base.of(relation).get(STORED));
    }

    /** The roles that get something else from the same rows. */
    List<String> rolesApartFrom(RoleViews base, Name relation) {
        return of(relation).entrySet().stream()
                .filter(seen -> !base.of(relation)
                        .getOrDefault(seen.getKey(), seen.getValue())
                        .equals(seen.getValue()))
                .map(seen -> Name.of(seen.getKey()).display())
                .toList();
    }

    private Map<String, List<String>> of(Name relation) {
        return digests.getOrDefault(relation, Map.of());
    }
}
