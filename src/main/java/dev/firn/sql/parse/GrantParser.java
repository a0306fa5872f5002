package dev.firn.sql.parse;

import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Token;
import dev.firn.sql.tree.Command;
import java.util.List;
import java.util.StringJoiner;

/** Reads GRANT and REVOKE. */
final class GrantParser {
    private GrantParser() {}

    static Command.Grant parse(Cursor cursor, boolean revoke) {
        if (cursor.at("DATABASE ROLE") || cursor.at("APPLICATION") || cursor.at("GRANT OPTION")) {
            throw cursor.unsupported("this form of GRANT or REVOKE");
        }
        List<String> privileges = List.of("USAGE");
        ObjectKind kind = ObjectKind.ROLE;
        String bulk = "";
        Name on = null;
        if (cursor.accept("ROLE")) {
            on = cursor.name();
        } else {
            privileges = cursor.separated(() -> privilege(cursor));
            cursor.expect("ON");
            if (cursor.accept("ACCOUNT")) {
                kind = null;
            } else if (cursor.at("ALL") || cursor.at("FUTURE")) {
                bulk = cursor.next().value();
                kind = plural(cursor);
                cursor.expect("IN SCHEMA", "IN DATABASE");
                bulk += cursor.peek(-1).is("DATABASE") ? " IN DATABASE" : "";
                on = cursor.name();
            } else if (cursor.peek(1).is(".") || cursor.peek(1).is("TO")) {
                throw cursor.unsupported("a grant that does not say its object's kind");
            } else {
                kind = cursor.accept("INTEGRATION")
                        ? ObjectKind.STORAGE_INTEGRATION
                        : StatementParser.kind(cursor, "a grant on");
                on = cursor.name();
                if (kind == ObjectKind.FUNCTION || kind == ObjectKind.PROCEDURE) {
                    cursor.bracketed(() -> TypeParser.parse(cursor));
                }
            }
        }
        cursor.expect(revoke ? "FROM" : "TO");
        if (cursor.at("SHARE") || cursor.at("DATABASE ROLE") || cursor.at("APPLICATION")) {
            throw cursor.unsupported("a grant to anything but a role or a user");
        }
        ObjectKind granteeKind = "USER".equals(cursor.choose("ROLE", "USER")) ? ObjectKind.USER : ObjectKind.ROLE;
        Name grantee = cursor.name();
        cursor.accept("WITH GRANT OPTION", "COPY CURRENT GRANTS", "REVOKE CURRENT GRANTS", "CASCADE", "RESTRICT");
        return new Command.Grant(revoke, privileges, kind, bulk, on, granteeKind, grantee);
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

    private static ObjectKind plural(Cursor cursor) {
        for (ObjectKind kind : ObjectKind.values()) {
            if (cursor.accept(kind.words() + "S")) {
                return kind;
            }
        }
        throw cursor.unsupported("a grant on " + cursor.peek().value());
    }
}
