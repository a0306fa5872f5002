package dev.firn.schema;

import dev.firn.sql.Lexer;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Token;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names as messages word them. */
public final class Names {
    private static final int LONGEST_LIST = 6;

    private Names() {}

    public static String words(ObjectKind kind) {
        return kind.words().toLowerCase(Locale.ROOT);
    }

    public static String column(String name) {
        return Name.of(name).display();
    }

    public static String columns(Collection<String> names) {
        return list(names.stream().map(Names::column).toList());
    }

    /** "a, b and c", cut short if it is long. */
    public static String list(Collection<?> items) {
        List<String> words =
                new ArrayList<>(items.stream().map(Object::toString).distinct().toList());
        if (words.size() > LONGEST_LIST) {
            int others = words.size() - LONGEST_LIST + 1;
            words.subList(LONGEST_LIST - 1, words.size()).clear();
            words.add(others + " more");
        }
        int last = words.size() - 1;
        return last < 1
                ? String.join("", words)
                : String.join(", ", words.subList(0, last)) + " and " + words.get(last);
    }

    /** "1 error", "2 errors". */
    public static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    /**
     * The SQL without this database's name where it opens a name of three parts: in the code, and at the start of a string
     * or of a stage's path. Its comments stay as they are.
     */
    public static String withoutDatabase(String sql, String database) {
        if (database.isEmpty() || !sql.toUpperCase(Locale.ROOT).contains(database.toUpperCase(Locale.ROOT))) {
            return sql;
        }
        String part = "(?:\"[^\"]+\"|[A-Za-z_][\\w$]*)";
        Matcher name = Pattern.compile("(?<![\\w$.\"])(?:\"%1$s\"|(?i:%1$s))\\.(?=%2$s\\.%2$s)"
                        .formatted(Pattern.quote(database), part))
                .matcher(sql)
                .useTransparentBounds(true);
        StringBuilder rest = new StringBuilder();
        int copied = 0;
        for (Token token : Lexer.tokens(sql)) {
            int start = token.position().offset();
            boolean holdsName = token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.STAGE;
            start += holdsName ? (sql.startsWith("'@", start) ? 2 : 1) : 0;
            if ((holdsName || token.isName())
                    && name.region(start, sql.length()).lookingAt()) {
                rest.append(sql, copied, start);
                copied = name.end();
            }
        }
        return rest.append(sql, copied, sql.length()).toString();
    }

    /** The name in a string, such as the argument of SYSTEM$STREAM_HAS_DATA; empty if it is not one. */
    public static Optional<Name> parse(String text) {
        try {
            return Optional.of(Name.parse(text));
        } catch (SqlSyntaxException notAName) {
            return Optional.empty();
        }
    }
}
