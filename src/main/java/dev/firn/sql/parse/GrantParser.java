package dev.firn.sql.parse;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Token;
import dev.firn.sql.tree.Command;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Reads GRANT, REVOKE and SHOW GRANTS. */
final class GrantParser {
    private GrantParser() {}

    /** What privileges are on. */
    private record Subject(
            String type,
            String bulk,
            @Nullable Name name,
            @Nullable List<DataType> signature) {}

    static Command.Grant parse(Cursor cursor, boolean revoke) {
        for (String form :
                List.of("APPLICATION ROLE", "SERVICE ROLE", "CALLER", "INHERITED", "ALL CALLER", "ALL INHERITED")) {
            if (cursor.at(form)) {
                throw cursor.unsupported("GRANT or REVOKE " + form);
            }
        }
        boolean grantOption = revoke && cursor.accept("GRANT OPTION FOR");
        String role = cursor.choose("ROLE", "DATABASE ROLE");
        List<String> privileges = role != null ? List.of("USAGE") : cursor.separated(() -> privilege(cursor));
        Subject subject = role != null ? new Subject(role, "", cursor.name(), null) : subject(cursor);
        if (cursor.at("!") || cursor.at(",")) {
            throw cursor.unsupported("a grant of several roles, or of an instance's role");
        }
        cursor.expect(revoke ? "FROM" : "TO");
        if ((cursor.at("APPLICATION") && cursor.peek(1).isName()) || cursor.at("SHARE IN APPLICATION")) {
            throw cursor.unsupported("a grant to an application");
        }
        ObjectKind granteeKind = Objects.requireNonNullElse(grantee(cursor), ObjectKind.ROLE);
        Name grantee = cursor.name();
        grantOption |= !revoke && cursor.accept("WITH GRANT OPTION");
        String ending = revoke
                ? cursor.choose("CASCADE", "RESTRICT")
                : cursor.choose("COPY CURRENT GRANTS", "REVOKE CURRENT GRANTS");
        if (role != null && !cursor.atStop() && cursor.peek().kind() == Token.Kind.WORD) {
            throw cursor.unsupported("a role granted for a limited time");
        }
        return new Command.Grant(
                revoke,
                privileges,
                subject.type(),
                subject.bulk(),
                subject.name(),
                subject.signature(),
                granteeKind,
                grantee,
                grantOption,
                ending == null ? "" : ending.replace(" CURRENT GRANTS", ""));
    }

    static Command.ShowGrants show(Cursor cursor) {
        boolean future = cursor.accept("FUTURE");
        cursor.expect("GRANTS");
        String relation = future ? cursor.expect("IN", "TO") : cursor.choose("ON", "TO", "OF");
        ObjectKind kind = null;
        Name name = null;
        if (relation != null && !(relation.equals("ON") && cursor.accept("ACCOUNT"))) {
            kind = kind(cursor);
            name = cursor.name();
        }
        List<DataType> signature = signature(cursor, kind);
        int limit = cursor.accept("LIMIT") ? cursor.integer() : Integer.MAX_VALUE;
        return new Command.ShowGrants(future, relation == null ? "TO" : relation, kind, name, signature, limit);
    }

    private static Subject subject(Cursor cursor) {
        cursor.expect("ON");
        if (cursor.accept("ACCOUNT")) {
            return new Subject("ACCOUNT", "", null, null);
        }
        String bulk = cursor.choose("ALL", "FUTURE");
        if (bulk != null) {
            String type = singular(cursor);
            boolean inDatabase = cursor.expect("IN SCHEMA", "IN DATABASE").endsWith("DATABASE");
            return new Subject(type, bulk + (inDatabase ? " IN DATABASE" : ""), cursor.name(), null);
        }
        boolean unsaid = cursor.peek(1).is(".")
                || cursor.peek(1).is("TO")
                || cursor.peek(1).is("FROM");
        ObjectKind kind = unsaid ? ObjectKind.TABLE : kind(cursor);
        return new Subject(kind.words(), "", cursor.name(), signature(cursor, kind));
    }

    private static ObjectKind kind(Cursor cursor) {
        return StatementParser.kind(cursor, "a grant on");
    }

    private static @Nullable ObjectKind grantee(Cursor cursor) {
        String words = cursor.peek(1).isName()
                ? cursor.choose("ROLE", "USER", "DATABASE ROLE", "SHARE")
                : cursor.choose("ROLE", "USER");
        return words == null ? null : ObjectKind.valueOf(words.replace(' ', '_'));
    }

    private static @Nullable List<DataType> signature(Cursor cursor, @Nullable ObjectKind kind) {
        return kind == ObjectKind.FUNCTION || kind == ObjectKind.PROCEDURE
                ? cursor.bracketed(() -> TypeParser.parse(cursor))
                : null;
    }

    private static String privilege(Cursor cursor) {
        StringJoiner words = new StringJoiner(" ");
        do {
            words.add(cursor.take(Token.Kind.WORD).value());
            if (cursor.at(".") || cursor.at("!")) {
                throw cursor.unsupported("a privilege on a class");
            }
        } while (!cursor.at("ON") && !cursor.at(","));
        return words.toString();
    }

    private static String singular(Cursor cursor) {
        StringJoiner words = new StringJoiner(" ");
        do {
            words.add(cursor.take(Token.Kind.WORD).value());
        } while (!cursor.at("IN"));
        if (!words.toString().endsWith("S")) {
            // Only of the kinds that we model do we know that Snowflake wants the plural.
            throw Arrays.stream(ObjectKind.values())
                            .anyMatch(kind -> kind.words().equals(words.toString()))
                    ? Cursor.unexpected(cursor.peek(-1))
                    : cursor.unsupported("a grant on every " + words);
        }
        return words.toString().replaceFirst("IES$", "YS").replaceFirst("S$", "");
    }
}
