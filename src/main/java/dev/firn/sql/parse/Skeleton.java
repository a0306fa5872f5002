package dev.firn.sql.parse;

import dev.firn.sql.DataType;
import dev.firn.sql.Name;
import dev.firn.sql.Position;
import dev.firn.sql.Quoting;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Token;
import dev.firn.sql.tree.Expression;
import dev.firn.sql.tree.Relation;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A query or DML statement reduced to its grammar, for JSqlParser.
 *
 * <p>Each name, string, type and bind becomes a numbered stand-in such as {@code n7}. JSqlParser then never sees a
 * comment, a blank line, an escape or a name that it takes for a keyword, and every node can be traced to its token.
 */
final class Skeleton {
    private static final Set<String> KEYWORDS = Set.of(
            "CASE", "WHEN", "END", "JOIN", "INNER", "CROSS", "FULL", "NATURAL", "USING", "ASC", "DESC", "EXCEPT");
    private static final List<String> PHRASES = List.of(
            "LEFT OUTER",
            "RIGHT OUTER",
            "FULL OUTER",
            "LEFT JOIN",
            "RIGHT JOIN",
            "NULLS FIRST",
            "NULLS LAST",
            "PARTITION BY",
            "WITHIN GROUP",
            "IGNORE NULLS",
            "RESPECT NULLS",
            "RANGE BETWEEN",
            "RANGE UNBOUNDED",
            "UNBOUNDED PRECEDING",
            "UNBOUNDED FOLLOWING",
            "WHEN MATCHED",
            "WHEN NOT MATCHED",
            "MERGE INTO");
    private static final List<String> UNMODELLED = List.of(
            "PIVOT (",
            "UNPIVOT",
            "AT (",
            "BEFORE (",
            "ASOF JOIN",
            "MATCH_RECOGNIZE (",
            "LATERAL",
            "SAMPLE",
            "TABLESAMPLE",
            "CONNECT BY",
            "START WITH",
            "GROUPING SETS",
            "ROLLUP (",
            "CUBE (",
            "WITH RECURSIVE",
            "INSERT ALL",
            "INSERT FIRST",
            "IDENTIFIER (",
            "* RENAME",
            "TABLE ( IDENTIFIER",
            "* REPLACE (",
            "* ILIKE",
            "BY NAME (",
            "UNION BY",
            "ALL BY",
            "FOR UPDATE",
            "COLLATE",
            "IS NULL =",
            "IS NOT NULL =",
            "[",
            "{",
            "->");
    private static final Set<String> BARE_FUNCTIONS =
            Set.of("CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP", "CURRENT_USER", "LOCALTIME", "LOCALTIMESTAMP");

    /** Stands for the ALL of GROUP BY ALL. */
    static final Object ALL = new Object();

    private final Cursor cursor;
    private final List<Word> words = new ArrayList<>();
    private final List<Object> atoms = new ArrayList<>();
    private final Map<Position, Relation.Changes> changes = new HashMap<>();

    /** For each open bracket or CASE, the word before it. */
    private final Deque<String> open = new ArrayDeque<>();

    private int length;
    private int parameters;
    private boolean overwrite;

    /** A word of the skeleton, its column there, and the source tokens that it stands for. */
    private record Word(String text, int column, Token first, Token last) {}

    Skeleton(Cursor cursor) {
        this.cursor = cursor;
        while (!cursor.atEnd()) {
            step();
        }
    }

    String text() {
        return words.stream().map(Word::text).collect(Collectors.joining(" "));
    }

    /** What a stand-in stands for: a Token for a name, otherwise an Expression, a DataType or {@link #ALL}. */
    Object atom(String standIn) {
        if (!standIn.matches("n[0-9]+")) {
            throw unsupported(standIn + " in this place");
        }
        return atoms.get(Integer.parseInt(standIn.substring(1)));
    }

    Relation.@Nullable Changes changesAfter(Token name) {
        return changes.get(name.position());
    }

    boolean overwrites() {
        return overwrite;
    }

    /** The source text behind the skeleton's words that begin at these columns. */
    String source(int firstColumn, int lastColumn) {
        return cursor.between(wordAt(firstColumn).first(), wordAt(lastColumn).last());
    }

    SqlSyntaxException unexpectedAt(int column) {
        return column > length
                ? cursor.unexpected()
                : Cursor.unexpected(wordAt(column).first());
    }

    SqlSyntaxException unsupported(String construct) {
        return SqlSyntaxException.unsupported(construct, words.get(0).first().position());
    }

    private Word wordAt(int column) {
        Token any = cursor.peek();
        int found =
                Collections.binarySearch(words, new Word("", column, any, any), Comparator.comparingInt(Word::column));
        return words.get(found >= 0 ? found : Math.max(0, -found - 2));
    }

    private void step() {
        Token token = cursor.peek();
        if (token.is(token.value())) {
            for (String construct : UNMODELLED) {
                if (construct.startsWith(token.value()) && cursor.at(construct)) {
                    throw cursor.unsupported(
                            construct.length() < 3 ? "semi-structured values" : construct.replace(" (", ""));
                }
            }
        }
        switch (token.kind()) {
            case STRING -> atom(cursor.next(), new Expression.Literal(DataType.Kind.TEXT, token.value()));
            case QUOTED_NAME -> atom(cursor.next(), token);
            case NUMBER -> emit(cursor.next(), token.text());
            case DOLLAR ->
                atom(
                        cursor.next(),
                        token.text().matches("\\$[0-9]+")
                                ? token
                                : new Expression.Variable(token.value().substring(1), true, token.position()));
            case WORD -> word(token);
            case SYMBOL -> symbol(cursor.next());
            case STAGE -> throw cursor.unsupported("querying staged files outside COPY");
            case URL, COMMENT, END -> throw cursor.unexpected();
        }
    }

    private void symbol(Token token) {
        if (token.is("?")) {
            atom(token, new Expression.Parameter(parameters++));
        } else if (token.is(":")) {
            Token before = cursor.peek(-2);
            if ((before.isName() || before.is(")") || before.kind() == Token.Kind.DOLLAR)
                    && before.endOffset() == token.position().offset()) {
                throw cursor.unsupported("semi-structured values");
            }
            atom(token, new Expression.Variable(cursor.identifier(), false, token.position()));
        } else if (token.is("(")) {
            enter(cursor.peek(-2).value());
            emit(token, "(");
        } else if (token.is(")")) {
            if (!"TABLE".equals(open.poll())) {
                emit(token, ")");
            }
        } else if (token.is("::")) {
            emit(token, "::");
            atom(cursor.peek(), TypeParser.parse(cursor));
        } else if (token.is(",") && cursor.at("FROM")) {
            return; // Snowflake allows a comma after the last item of a select list.
        } else if ("+-*/%,.=<>".contains(token.text()) || token.text().length() > 1) {
            emit(token, token.text());
        } else if (token.is("!")) {
            throw cursor.unsupported("methods of class instances");
        } else {
            throw Cursor.unexpected(token);
        }
    }

    private void word(Token token) {
        if (rewritten(token)) {
            return;
        }
        for (String phrase : PHRASES) {
            if (phrase.startsWith(token.value()) && cursor.accept(phrase)) {
                emit(token, phrase);
                return;
            }
        }
        boolean keyword = isKeyword(token);
        cursor.next();
        if (!keyword) {
            atom(token, token);
            return;
        }
        if (token.is("CASE")) {
            enter("CASE");
        } else if (token.is("END")) {
            open.poll();
        }
        emit(token, token.is("MINUS") ? "EXCEPT" : token.value());
        if (token.is("AS") && ("CAST".equals(open.peek()) || "TRY_CAST".equals(open.peek()))) {
            atom(cursor.peek(), TypeParser.parse(cursor));
        }
    }

    private boolean isKeyword(Token token) {
        Token before = cursor.peek(-1);
        Token after = cursor.peek(1);
        if (before.is(".") || (after.is("(") && (token.is("RLIKE") || token.is("LIKE")) && !endsValue(before))) {
            return false;
        }
        return switch (token.value()) {
            case "CAST", "TRY_CAST", "OVER" -> after.is("(");
            case "LIMIT", "OFFSET", "TOP" ->
                after.kind() == Token.Kind.NUMBER || after.is("?") || after.is(":") || after.is("NULL");
            case "PRECEDING" -> before.kind() == Token.Kind.NUMBER;
            case "ESCAPE" -> after.kind() == Token.Kind.STRING;
            case "END" -> "CASE".equals(open.peek());
            default -> Quoting.isReserved(token.value()) || KEYWORDS.contains(token.value());
        };
    }

    private static boolean endsValue(Token token) {
        return token.is(")")
                || token.is("NOT")
                || (token.kind() != Token.Kind.SYMBOL && !Quoting.isReserved(token.value()));
    }

    /** Handles the forms that JSqlParser lacks or reads too loosely. */
    private boolean rewritten(Token token) {
        boolean beforeString = cursor.peek(1).kind() == Token.Kind.STRING;
        if (cursor.peek(-1).is(".")) {
            return false;
        } else if (cursor.accept("TRUE", "FALSE")) {
            atom(token, new Expression.Literal(DataType.Kind.BOOLEAN, token.value()));
        } else if (cursor.accept("DEFAULT")) {
            atom(token, new Expression.Default());
        } else if (BARE_FUNCTIONS.contains(token.value()) && !cursor.peek(1).is("(")) {
            atom(
                    cursor.next(),
                    new Expression.Call(
                            Name.of(token.value()), List.of(), false, false, List.of(), null, token.position()));
        } else if (beforeString && cursor.accept("INTERVAL")) {
            String length = cursor.string();
            String unit = cursor.choose("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND");
            atom(token, new Expression.Interval(unit == null ? length : length + " " + unit));
        } else if (beforeString && token.value().matches("DATE|TIME|TIMESTAMP(_(NTZ|LTZ|TZ))?")) {
            DataType type = TypeParser.parse(cursor);
            atom(token, new Expression.Cast(new Expression.Literal(DataType.Kind.TEXT, cursor.string()), type, false));
        } else if (cursor.accept("FETCH FIRST", "FETCH NEXT")) {
            emit(token, "LIMIT " + cursor.integer());
            cursor.accept("ROWS", "ROW");
            cursor.accept("ONLY");
        } else if ((cursor.peek(-1).is("LIKE") || cursor.peek(-1).is("ILIKE"))
                && (cursor.at("ANY (") || cursor.at("ALL ("))) {
            atom(cursor.next(), token);
        } else if (cursor.accept("GROUP BY ALL")) {
            emit(token, "GROUP BY");
            atom(token, ALL);
        } else if (cursor.accept("INSERT OVERWRITE")) {
            overwrite = true;
            emit(token, "INSERT");
        } else if (cursor.accept("TABLE (")) {
            if (!cursor.peek().isName()) {
                throw cursor.unsupported("a table named by a string or a variable");
            }
            enter("TABLE");
        } else if (cursor.peek(-1).is("*") && cursor.accept("EXCLUDE")) {
            emit(token, "EXCLUDE");
            if (!cursor.at("(")) {
                emit(token, "(");
                atom(cursor.peek(), cursor.next());
                emit(token, ")");
            }
        } else if (cursor.at("CHANGES (") && cursor.peek(-1).isName() && endsValue(cursor.peek(-1))) {
            changesClause();
        } else if (("EXTRACT".equals(open.peek()) && cursor.accept("FROM"))
                || ("POSITION".equals(open.peek()) && cursor.accept("IN"))) {
            emit(token, ",");
        } else {
            return false;
        }
        return true;
    }

    private void changesClause() {
        Position table = cursor.peek(-1).position();
        cursor.expect("CHANGES (");
        String kind = cursor.accept("INFORMATION =>") ? cursor.expect("DEFAULT", "APPEND_ONLY") : "DEFAULT";
        cursor.expect(")");
        changes.put(table, Relation.Changes.valueOf(kind));
    }

    private void enter(String opener) {
        open.push(opener);
        if (open.size() > Parser.MAX_NESTING) {
            throw cursor.unsupported("brackets or CASE nested over " + Parser.MAX_NESTING + " deep");
        }
    }

    private void atom(Token first, Object atom) {
        emit(first, "n" + atoms.size());
        atoms.add(atom);
    }

    private void emit(Token first, String text) {
        Token last = cursor.peek(-1);
        words.add(new Word(text, length + 1, first, last));
        length += text.length() + 1;
    }
}
