package dev.firn.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A possibly qualified name. Each part is as Snowflake stores it: upper case unless it was quoted. */
public record Name(List<String> parts) implements Comparable<Name> {
    public Name {
        parts = List.copyOf(parts);
    }

    public static Name of(String... parts) {
        return new Name(List.of(parts));
    }

    /** Reads a name as it is written in SQL, such as {@code ops."My Task"}. */
    public static Name parse(String text) {
        List<Token> tokens = Lexer.tokens(text);
        List<String> parts = new ArrayList<>();
        for (int index = 0; tokens.get(index).isName(); index += 2) {
            parts.add(tokens.get(index).value());
            if (tokens.get(index + 1).kind() == Token.Kind.END) {
                return new Name(parts);
            }
            if (!tokens.get(index + 1).is(".")) {
                break;
            }
        }
        throw SqlSyntaxException.invalid(Quoting.literal(text) + " is not an object name", Position.START);
    }

    public int size() {
        return parts.size();
    }

    public String last() {
        return parts.get(parts.size() - 1);
    }

    /** All parts but the last. */
    public Name parent() {
        return new Name(parts.subList(0, parts.size() - 1));
    }

    public Name child(String part) {
        List<String> longer = new ArrayList<>(parts);
        longer.add(part);
        return new Name(longer);
    }

    /** The last {@code count} parts, or all of them if there are fewer. */
    public Name tail(int count) {
        return new Name(parts.subList(Math.max(0, parts.size() - count), parts.size()));
    }

    /** The name as SQL, safe to put in a statement. */
    public String sql() {
        return parts.stream().map(Quoting::identifier).collect(Collectors.joining("."));
    }

    /** The name as our migrations write it: lower case wherever that means the same. */
    public String display() {
        return parts.stream()
                .map(Quoting::identifier)
                .map(part -> part.startsWith("\"") ? part : part.toLowerCase(Locale.ROOT))
                .collect(Collectors.joining("."));
    }

    @Override
    public int compareTo(Name other) {
        return sql().compareTo(other.sql());
    }

    @Override
    public String toString() {
        return sql();
    }
}
