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
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A position in a run of tokens, with the small steps that the hand-written parsers share. */
final class Cursor {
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
        String[] expected = words.split(" ", -1);
        for (int ahead = 0; ahead < expected.length; ahead++) {
            if (!peek(ahead).is(expected[ahead])) {
                return false;
            }
        }
        return true;
    }

    /** Passes the first of the alternatives that comes next, if any. */
    boolean accept(String... alternatives) {
        return choose(alternatives) != null;
    }

    @Nullable
    String choose(String... alternatives) {
        for (String words : alternatives) {
            if (at(words)) {
                index += words.split(" ", -1).length;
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
        if (!peek().isName() || (peek().kind() == Token.Kind.WORD && Quoting.isReserved(peek().value()))) {
            throw unexpected();
        }
        return next().value();
    }

    Name name() {
        if (at("IDENTIFIER (")) {
            throw unsupported("IDENTIFIER(...)");
        }
        Name name = Name.of(identifier());
        while (accept(".")) {
            name = name.child(identifier());
        }
        return name;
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
            depth += token.is("(") || token.is("CASE") ? 1 : 0;
            depth -= depth > 0 && (token.is(")") || token.is("END")) ? 1 : 0;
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
        String shown = token.text().length() > 40 ? token.text().substring(0, 40) + "..." : token.text();
        return SqlSyntaxException.invalid("unexpected '" + (shown.isEmpty() ? "<EOF>" : shown) + "'", token.position());
    }

    SqlSyntaxException unsupported(String construct) {
        return SqlSyntaxException.unsupported(construct, peek().position());
    }
}
