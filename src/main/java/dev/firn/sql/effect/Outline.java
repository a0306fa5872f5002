package dev.firn.sql.effect;

import dev.firn.sql.Lexer;
import dev.firn.sql.Name;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Token;
import dev.firn.sql.tree.Alter;
import dev.firn.sql.tree.Command;
import dev.firn.sql.tree.Create;
import dev.firn.sql.tree.Definition;
import dev.firn.sql.tree.Options;
import dev.firn.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A rough reading of a statement. It needs no grammar, so it takes what the parser does not. */
public final class Outline {
    /** Stands for an ALTER whose effect is unknown. */
    public static final Alter.Change UNKNOWN_CHANGE = new Alter.Verb("", Options.NONE);

    private static final Set<String> DEFINING = Set.of("CREATE", "ALTER", "DROP", "UNDROP");
    private static final Set<String> BEFORE_KIND = Set.of("""
            OR REPLACE ALTER SECURE TRANSIENT TEMPORARY TEMP VOLATILE LOCAL GLOBAL MATERIALIZED RECURSIVE ICEBERG \
            HYBRID EXTERNAL EVENT AGGREGATE""".split(" ", -1));

    private final List<Token> tokens;

    public Outline(String sql) {
        this.tokens = Lexer.tokens(sql).stream()
                .filter(token -> token.kind() != Token.Kind.COMMENT)
                .toList();
    }

    /**
     * DDL with nothing but its kind and name. With them the object still has a lifetime, so replacing it is still a
     * finding, and its readers are not told that it or its columns are missing.
     */
    public Optional<Statement> statement() {
        for (int index = 1; DEFINING.contains(verb()) && index < tokens.size(); index++) {
            for (ObjectKind kind : ObjectKind.values()) {
                int after = kind == ObjectKind.DYNAMIC_TABLE
                        ? Math.max(skip(index, kind.words()), skip(index, "DYNAMIC ICEBERG TABLE"))
                        : skip(index, kind.words());
                int start = skip(skip(after, "IF NOT EXISTS"), "IF EXISTS");
                if (after > index
                        && tokens.get(start).isName()
                        && !tokens.get(start).is("IDENTIFIER")) {
                    return Optional.of(statement(kind, nameAt(start), start > after, tokens.subList(0, index)));
                }
            }
            if (!BEFORE_KIND.contains(tokens.get(index).value())) {
                break;
            }
        }
        return Optional.empty();
    }

    private Statement statement(ObjectKind kind, Name name, boolean conditional, List<Token> opening) {
        if (verb().equals("ALTER")) {
            return new Alter(kind, name, true, UNKNOWN_CHANGE);
        } else if (verb().equals("DROP")) {
            return new Command.Drop(kind, name, true, List.of());
        }
        Create.Mode mode = conditional || verb().equals("UNDROP") ? Create.Mode.IF_NOT_EXISTS : Create.Mode.PLAIN;
        if (tokens.get(1).is("OR")) {
            mode = tokens.get(2).is("ALTER") ? Create.Mode.OR_ALTER : Create.Mode.OR_REPLACE;
        }
        List<String> modifiers = new ArrayList<>();
        if (opening.stream().anyMatch(token -> token.is("TEMPORARY") || token.is("TEMP"))) {
            modifiers.add("TEMPORARY");
        }
        if (IntStream.range(0, tokens.size()).anyMatch(index -> skip(index, "COPY GRANTS") > index)) {
            modifiers.add("COPY GRANTS");
        }
        boolean external = kind == ObjectKind.STAGE && tokens.stream().anyMatch(token -> token.is("URL"));
        return new Create(
                kind,
                name,
                mode,
                modifiers,
                external ? Options.NONE.with("URL", Options.Value.string("")) : Options.NONE,
                new Definition.Plain());
    }

    /** Every name in it, those in a function's quoted body included. Keywords and columns come along. */
    public List<Name> names() {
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

    public String verb() {
        return tokens.get(0).value();
    }

    boolean hasComputedName() {
        return DEFINING.contains(verb()) && tokens.stream().anyMatch(token -> token.is("IDENTIFIER"));
    }

    private static List<Name> namesInBody(String body) {
        try {
            return new Outline(body).names();
        } catch (SqlSyntaxException anotherLanguage) {
            return List.of();
        }
    }

    /** The index after these words, or the same index if they are not there. */
    private int skip(int index, String words) {
        int next = index;
        for (String word : words.split(" ", -1)) {
            if (!tokens.get(next).is(word)) {
                return index;
            }
            next++;
        }
        return next;
    }

    private Name nameAt(int start) {
        Name name = Name.of(tokens.get(start).value());
        for (int dot = start + 1; tokens.get(dot).is(".") && tokens.get(dot + 1).isName(); dot += 2) {
            name = name.child(tokens.get(dot + 1).value());
        }
        return name;
    }
}
