package dev.firn.sql.parse;

import dev.firn.sql.Lexer;
import dev.firn.sql.Name;
import dev.firn.sql.Position;
import dev.firn.sql.Quoting;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Token;
import dev.firn.sql.tree.Fragment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A position in a run of tokens, with the small steps that the parsers share. */
final class Cursor {
    private static final Set<String> NEXT_STATEMENT =
            Set.of("ALTER CREATE DELETE DROP GRANT INSERT MERGE REVOKE SELECT UPDATE".split(" ", -1));

    private final String text;
    private final List<Token> tokens;
    private final Token end;
    private int index;

    private Cursor(String text, List<Token> tokens, Token after) {
        this.text = text;
        this.tokens = tokens;
        this.end = new Token(Token.Kind.END, after.text(), "", after.position());
    }

    static Cursor over(String text, Position start) {
        if (text.length() > Parser.MAX_LENGTH) {
            throw SqlSyntaxException.unsupported("a statement of over " + Parser.MAX_LENGTH + " characters", start);
        }
        List<Token> tokens = new ArrayList<>(Lexer.tokens(text, start));
        tokens.removeIf(token -> token.kind() == Token.Kind.COMMENT);
        Token last = tokens.remove(tokens.size() - 1);
        return new Cursor(text, tokens, last);
    }

    Token peek() {
        return peek(0);
    }

    /** The token so many places ahead, or behind if negative. */
    Token peek(int ahead) {
        return index + ahead >= 0 && index + ahead < tokens.size() ? tokens.get(index + ahead) : end;
    }

    Token next() {
        if (atEnd()) {
            throw unexpected();
        }
        return tokens.get(index++);
    }

    boolean atEnd() {
        return index >= tokens.size();
    }

    /** Whether the statement is over, with or without its semicolon. */
    boolean atStop() {
        return atEnd() || at(";");
    }

    /** Whether these words or symbols, separated by spaces, come next. */
    boolean at(String words) {
        return length(words) > 0;
    }

    /** The number of those words, or zero if they do not come next. */
    private int length(String words) {
        int ahead = 0;
        for (int from = 0; from < words.length(); ahead++) {
            String value = peek(ahead).value();
            int end = from + value.length();
            if (!peek(ahead).is(value)
                    || !words.startsWith(value, from)
                    || (end < words.length() && words.charAt(end) != ' ')) {
                return 0;
            }
            from = end + 1;
        }
        return ahead;
    }

    /** How far ahead the token lies that follows the pair of brackets which opens so far ahead. */
    int pastBrackets(int opening) {
        int ahead = opening;
        int depth = 0;
        do {
            depth += peek(ahead).is("(") ? 1 : peek(ahead).is(")") ? -1 : 0;
        } while (peek(++ahead).kind() != Token.Kind.END && depth > 0);
        return ahead;
    }

    /** Whether as many brackets close as open. */
    boolean closes() {
        return tokens.stream()
                        .mapToInt(token -> token.is("(") ? 1 : token.is(")") ? -1 : 0)
                        .sum()
                == 0;
    }

    /** Passes the first of the alternatives that comes next, if any. */
    boolean accept(String... alternatives) {
        return choose(alternatives) != null;
    }

    @Nullable
    String choose(String... alternatives) {
        for (String words : alternatives) {
            if (at(words)) {
                index += length(words);
                return words;
            }
        }
        return null;
    }

    String expect(String... alternatives) {
        String found = choose(alternatives);
        if (found == null) {
            throw unexpected();
        }
        return found;
    }

    void expectEnd() {
        if (!atEnd()) {
            throw unexpected();
        }
    }

    Token take(Token.Kind kind) {
        if (peek().kind() != kind) {
            throw unexpected();
        }
        return next();
    }

    String string() {
        return take(Token.Kind.STRING).value();
    }

    int integer() {
        if (!peek().text().matches("[0-9]{1,9}")) {
            throw unexpected();
        }
        return Integer.parseInt(next().text());
    }

    String identifier() {
        if (!peek().isName() || isReserved(peek())) {
            throw unexpected();
        }
        return next().value();
    }

    static boolean isReserved(Token token) {
        return token.kind() == Token.Kind.WORD && Quoting.isReserved(token.value());
    }

    /** Whether the token is {@code $1} or the like. */
    static boolean isPositional(Token token) {
        return token.kind() == Token.Kind.DOLLAR && token.text().matches("\\$[0-9]+");
    }

    /** An object's name. An empty schema, as in {@code db..t}, is PUBLIC. */
    Name name() {
        if (accept("IDENTIFIER (")) {
            if (peek().kind() != Token.Kind.STRING) {
                throw unsupported("IDENTIFIER() of a variable");
            }
            Name spelled = quotedName();
            expect(")");
            return spelled;
        }
        List<String> parts = new ArrayList<>(List.of(identifier()));
        if (accept(". .")) {
            parts.addAll(List.of("PUBLIC", identifier()));
        }
        while (at(".") && peek(1).isName()) {
            next();
            parts.add(next().value());
        }
        return new Name(parts);
    }

    /** A name that may end in a position, as {@code t.$1} does. */
    Name columnName() {
        if (isPositional(peek())) {
            return Name.of(next().value());
        }
        Name name = name();
        return isPositional(peek(1)) && accept(".") ? name.child(next().value()) : name;
    }

    /** The name that a string spells. */
    Name quotedName() {
        Position position = peek().position();
        String spelled = string();
        try {
            return Name.parse(spelled);
        } catch (SqlSyntaxException notAName) {
            throw SqlSyntaxException.invalid(Quoting.literal(spelled) + " is not an object name", position);
        }
    }

    <T> List<T> separated(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        return items;
    }

    /** A list in brackets, which may be empty. */
    <T> List<T> bracketed(Supplier<T> item) {
        expect("(");
        List<T> items = at(")") ? List.of() : separated(item);
        expect(")");
        return items;
    }

    /** Passes the tokens before the first of the stops that is outside brackets and CASE, and returns them. */
    Cursor until(String... stops) {
        int from = index;
        int depth = 0;
        while (!atStop() && (depth > 0 || (!at(")") && Arrays.stream(stops).noneMatch(this::at)))) {
            Token token = next();
            boolean isKey = token.isName() && (peek(-2).is(".") || peek(-2).is(":"));
            depth += !isKey && Stream.of("(", "[", "{", "CASE").anyMatch(token::is) ? 1 : 0;
            depth -= !isKey && depth > 0 && Stream.of(")", "]", "}", "END").anyMatch(token::is) ? 1 : 0;
        }
        return new Cursor(text, tokens.subList(from, index), peek());
    }

    /** Passes a pair of brackets and returns what is between them. */
    Cursor inBrackets() {
        expect("(");
        Cursor inside = until();
        expect(")");
        return inside;
    }

    /** What is left here, followed by what is left of a later part of the same text. */
    Cursor followedBy(Cursor later) {
        List<Token> joined = new ArrayList<>(tokens.subList(index, tokens.size()));
        joined.addAll(later.tokens.subList(later.index, later.tokens.size()));
        return new Cursor(text, joined, later.end);
    }

    /** Passes all that is left, and returns it as text with no closing semicolon. */
    Fragment fragment() {
        Token first = next();
        index = tokens.size();
        Token last = peek(-1).is(";") && !peek(-1).equals(first) ? peek(-2) : peek(-1);
        return new Fragment(between(first, last), first.position());
    }

    /** Passes a string and returns its value, placed after the opening quote. */
    Fragment stringFragment() {
        Token string = take(Token.Kind.STRING);
        int quote = string.text().startsWith("$$") ? 2 : 1;
        Position at = string.position();
        return new Fragment(string.value(), new Position(at.offset() + quote, at.line(), at.column() + quote));
    }

    String between(Token first, Token last) {
        return text.substring(first.position().offset(), last.endOffset());
    }

    SqlSyntaxException unexpected() {
        return unexpected(peek());
    }

    static SqlSyntaxException unexpected(Token token) {
        if (token.is("->>")) {
            return SqlSyntaxException.unsupported("statements chained with ->>", token.position());
        }
        String shown = token.text().length() > 40 ? token.text().substring(0, 40) + "..." : token.text();
        return SqlSyntaxException.invalid("unexpected '" + (shown.isEmpty() ? "<EOF>" : shown) + "'", token.position());
    }

    /**
     * The failure at a place where Snowflake has more clauses than we know, and adds to them. A word there may be one,
     * unless it begins the next statement or a bracket is left open.
     */
    SqlSyntaxException unknown() {
        boolean plausible = (peek().kind() == Token.Kind.WORD || at("(")) && !NEXT_STATEMENT.contains(peek().value());
        return plausible && closes()
                ? unsupported("the clause that begins " + peek().value() + " " + peek(1).text())
                : unexpected();
    }

    /** Passes words that must come next, unless a clause that we do not know does. */
    void expectOrUnknown(String words) {
        if (!accept(words)) {
            throw unknown();
        }
    }

    SqlSyntaxException unsupported(String construct) {
        return SqlSyntaxException.unsupported(construct, peek().position());
    }
}
