package dev.firn.deploy;

import dev.firn.sql.Lexer;
import dev.firn.sql.Name;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A rough reading of a statement: what it writes and what it names. It needs no grammar, so it takes any team's SQL,
 * and it errs towards too many names, which costs no more than a refresh that finds nothing new.
 */
final class Outline {
    private static final Set<String> DEFINING = Set.of("CREATE", "ALTER", "DROP", "UNDROP");
    private static final Set<String> WRITING = Set.of("INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE", "COPY");
    private static final Set<String> OPAQUE = Set.of("CALL", "EXECUTE", "DECLARE", "WITH");
    private static final Set<String> READABLE_KINDS = Set.of("TABLE", "VIEW", "FUNCTION");
    private static final Set<String> BEFORE_KIND = Set.of("""
            OR REPLACE ALTER SECURE TRANSIENT TEMPORARY TEMP VOLATILE LOCAL GLOBAL DYNAMIC MATERIALIZED RECURSIVE \
            ICEBERG HYBRID EXTERNAL""".split(" ", -1));
    private static final Set<String> BEFORE_NAME = Set.of("IF", "NOT", "EXISTS", "OVERWRITE", "INTO", "FROM", "TABLE");

    private final List<Token> tokens;

    Outline(String sql) {
        this.tokens = Lexer.tokens(sql).stream()
                .filter(token -> token.kind() != Token.Kind.COMMENT)
                .toList();
    }

    /** The tables, views and functions that the statement changes. */
    Changes changes() {
        int kind = skip(1, BEFORE_KIND);
        if (isAny(0, WRITING)) {
            return isAny(skip(1, BEFORE_NAME), Set.of("ALL", "FIRST")) ? Changes.UNKNOWN : targets(1);
        }
        if (isAny(0, DEFINING) && isAny(kind, READABLE_KINDS)) {
            return targets(kind + 1);
        }
        boolean movesSchema = isAny(0, DEFINING)
                && tokens.get(kind).is("SCHEMA")
                && (isAny(0, Set.of("DROP", "UNDROP")) || has("REPLACE") || has("RENAME") || has("SWAP"));
        boolean runsCode = isAny(0, OPAQUE) || (tokens.get(0).is("BEGIN") && has(";"));
        return movesSchema || runsCode ? Changes.UNKNOWN : Changes.NONE;
    }

    /** Whether it defines something that passes a change of its sources on to its readers. */
    boolean definesViewOrFunction() {
        return tokens.get(0).is("CREATE") && isAny(skip(1, BEFORE_KIND), Set.of("VIEW", "FUNCTION"));
    }

    /** Every name in it, those in a function's quoted body included. Keywords and columns come along. */
    List<Name> names() {
        List<Name> names = new ArrayList<>();
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            if (token.isName() && (index == 0 || !tokens.get(index - 1).is("."))) {
                names.add(nameAt(index));
            } else if (token.kind() == Token.Kind.STRING
                    && index > 0
                    && tokens.get(index - 1).is("AS")) {
                names.addAll(namesInBody(token.value()));
            }
        }
        return names;
    }

    private static List<Name> namesInBody(String body) {
        try {
            return new Outline(body).names();
        } catch (SqlSyntaxException anotherLanguage) {
            return List.of();
        }
    }

    private Changes targets(int from) {
        int first = skip(from, BEFORE_NAME);
        if (tokens.get(first).is("IDENTIFIER")) {
            return Changes.UNKNOWN;
        }
        List<Name> names = new ArrayList<>();
        for (int index = first; index < tokens.size(); index++) {
            boolean otherTable =
                    index > 1 && isAny(index - 2, Set.of("RENAME", "SWAP")) && isAny(index - 1, Set.of("TO", "WITH"));
            if (tokens.get(index).isName() && (index == first || otherTable)) {
                names.add(nameAt(index));
            }
        }
        return new Changes(names, false);
    }

    private Name nameAt(int start) {
        Name name = Name.of(tokens.get(start).value());
        for (int dot = start + 1; tokens.get(dot).is(".") && tokens.get(dot + 1).isName(); dot += 2) {
            name = name.child(tokens.get(dot + 1).value());
        }
        return name.tail(2);
    }

    private int skip(int from, Set<String> words) {
        int index = Math.min(from, tokens.size() - 1);
        while (isAny(index, words)) {
            index++;
        }
        return index;
    }

    private boolean isAny(int index, Set<String> words) {
        return tokens.get(index).kind() == Token.Kind.WORD
                && words.contains(tokens.get(index).value());
    }

    private boolean has(String word) {
        return tokens.stream().anyMatch(token -> token.is(word));
    }
}
