package dev.firn.review.model;

import dev.firn.sql.Lexer;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.Script;
import dev.firn.sql.Token;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The kind and name in a CREATE or ALTER that could not be parsed. With them the object still has a lifetime, so
 * replacing it is still a finding, and its readers are not told that it or its columns are missing.
 */
final class Heading {
    /** Stands for an ALTER whose effect is unknown. */
    static final Alter.Change UNKNOWN_CHANGE = new Alter.Verb("", Options.NONE);

    private static final int LONGEST_OPENING = 7;

    private Heading() {}

    static Optional<Statement> of(Script.Piece piece) {
        List<Token> tokens = Lexer.tokens(piece.text()).stream()
                .filter(token -> token.kind() != Token.Kind.COMMENT)
                .toList();
        if (!tokens.get(0).is("CREATE") && !tokens.get(0).is("ALTER")) {
            return Optional.empty();
        }
        for (int index = 1; index < Math.min(LONGEST_OPENING, tokens.size()); index++) {
            for (ObjectKind kind : ObjectKind.values()) {
                int after = skip(tokens, index, kind.words());
                if (after > index && (kind.depth() > 1 || kind == ObjectKind.WAREHOUSE)) {
                    int start = skip(tokens, skip(tokens, after, "IF NOT EXISTS"), "IF EXISTS");
                    return name(tokens, start).map(name -> statement(tokens, kind, name, start > after));
                }
            }
        }
        return Optional.empty();
    }

    private static Statement statement(List<Token> tokens, ObjectKind kind, Name name, boolean conditional) {
        if (tokens.get(0).is("ALTER")) {
            return new Alter(kind, name, true, UNKNOWN_CHANGE);
        }
        Create.Mode mode = conditional ? Create.Mode.IF_NOT_EXISTS : Create.Mode.PLAIN;
        if (tokens.get(1).is("OR")) {
            mode = tokens.get(2).is("ALTER") ? Create.Mode.OR_ALTER : Create.Mode.OR_REPLACE;
        }
        boolean temporary =
                tokens.stream().limit(LONGEST_OPENING).anyMatch(token -> token.is("TEMPORARY") || token.is("TEMP"));
        boolean external = kind == ObjectKind.STAGE && tokens.stream().anyMatch(token -> token.is("URL"));
        return new Create(
                kind,
                name,
                mode,
                temporary ? List.of("TEMPORARY") : List.of(),
                external ? Options.NONE.with("URL", Options.Value.string("")) : Options.NONE,
                new Definition.Plain());
    }

    /** The index after these words, or the same index if they are not there. */
    private static int skip(List<Token> tokens, int index, String words) {
        int next = index;
        for (String word : words.split(" ", -1)) {
            if (!tokens.get(next).is(word)) {
                return index;
            }
            next++;
        }
        return next;
    }

    private static Optional<Name> name(List<Token> tokens, int start) {
        List<String> parts = new ArrayList<>();
        for (int index = start; tokens.get(index).isName(); index += 2) {
            parts.add(tokens.get(index).value());
            if (!tokens.get(index + 1).is(".")) {
                boolean computed = tokens.get(index).is("IDENTIFIER");
                return computed ? Optional.empty() : Optional.of(new Name(parts));
            }
        }
        return Optional.empty();
    }
}
