package dev.firn.deploy;

import dev.firn.project.Migration;
import dev.firn.sql.Lexer;
import dev.firn.sql.Position;
import dev.firn.sql.Quoting;
import dev.firn.sql.Script;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.configuration.Configuration;
import org.flywaydb.core.internal.parser.ParsingContext;
import org.flywaydb.core.internal.resource.StringResource;
import org.flywaydb.core.internal.sqlscript.SqlStatement;
import org.flywaydb.core.internal.sqlscript.SqlStatementIterator;
import org.flywaydb.database.snowflake.SnowflakeParser;

/** Runs Flyway's own splitter over a script, and compares its statements with those that Snowflake would see. */
public final class SplitCheck {
    private static final Configuration NO_PLACEHOLDERS = Flyway.configure().placeholderReplacement(false);

    /** Lint, each throwaway deploy and its callback all ask about the same texts. */
    private static final Map<String, Optional<Problem>> KNOWN = Collections.synchronizedMap(new WeakHashMap<>());

    private SplitCheck() {}

    /** The first statement that Flyway would get wrong, what it would do with it, and how to write it instead. */
    public record Problem(Position position, String what, String remedy) {}

    /** Checks a script whose placeholders have been replaced. */
    public static Optional<Problem> of(String sql) {
        return KNOWN.computeIfAbsent(sql, SplitCheck::find);
    }

    private static Optional<Problem> find(String sql) {
        List<Script.Piece> pieces;
        try {
            pieces = Script.split(sql);
        } catch (SqlSyntaxException e) {
            return Optional.of(new Problem(
                    e.position(), "The script cannot be split: " + e.getMessage() + ".", "add the closing mark."));
        }
        List<String> cuts = new ArrayList<>();
        boolean complete = splitLikeFlyway(sql, cuts);
        for (int index = 0; index < pieces.size(); index++) {
            Script.Piece piece = pieces.get(index);
            List<String> meant = words(piece.text());
            List<String> sent = index < cuts.size() ? words(cuts.get(index)) : List.of();
            if (!sent.equals(meant)) {
                String what = sent.size() > meant.size()
                        ? "Flyway would join this statement with what follows it."
                        : index < cuts.size() || complete
                                ? "Flyway would cut this statement short."
                                : "Flyway cannot find the end of this statement"
                                        + (meant.stream().anyMatch("IF"::equalsIgnoreCase)
                                                ? ": it takes the IF for the start of a block."
                                                : ".");
                return Optional.of(new Problem(piece.position(), what, remedy(piece)));
            }
        }
        return Optional.empty();
    }

    /** A statement in a form that Flyway sends whole. */
    public static String whole(String statement) {
        return of(statement + "\n;\nselect 1;").isEmpty()
                ? statement
                : "execute immediate " + Quoting.literal(statement);
    }

    /** The text of a script that Flyway would get wrong or leave uncommitted, as it was meant to run. */
    public static Optional<String> mended(Migration script) {
        List<Script.Piece> pieces = script.statements();
        return of(script.sql()).isEmpty() && Preflight.openTransaction(pieces).isEmpty()
                ? Optional.empty()
                : Optional.of(pieces.stream()
                        .filter(piece -> piece.snowflakeOnly().isEmpty())
                        .map(piece -> whole(piece.text()) + "\n;\n")
                        .collect(Collectors.joining("", "", "commit;\n")));
    }

    /** False if Flyway gave up part of the way through. */
    private static boolean splitLikeFlyway(String sql, List<String> cuts) {
        SnowflakeParser parser = new SnowflakeParser(NO_PLACEHOLDERS, new ParsingContext());
        try (SqlStatementIterator statements = parser.parse(new StringResource(sql))) {
            for (SqlStatement statement = statements.next(); statement != null; statement = statements.next()) {
                cuts.add(statement.getSql());
            }
            return true;
        } catch (FlywayException e) {
            return false;
        }
    }

    /** A statement's tokens without comments or a closing semicolon; none if it was cut inside a string. */
    public static List<String> words(String statement) {
        try {
            List<String> words = new ArrayList<>(Lexer.tokens(statement).stream()
                    .filter(token -> token.kind() != Token.Kind.COMMENT && token.kind() != Token.Kind.END)
                    .map(token -> token.text().replace("\r", ""))
                    .toList());
            while (!words.isEmpty() && words.get(words.size() - 1).equals(";")) {
                words.remove(words.size() - 1);
            }
            return words;
        } catch (SqlSyntaxException e) {
            return List.of();
        }
    }

    private static String remedy(Script.Piece piece) {
        List<Token> tokens = Lexer.tokens(piece.text());
        if (tokens.stream().anyMatch(token -> token.is(";"))) {
            return tokens.get(0).is("CREATE") || tokens.get(0).is("ALTER")
                    ? "put the body between $$ marks, in a procedure; a task can then CALL it."
                    : "wrap the block in EXECUTE IMMEDIATE $$ ... $$.";
        }
        return tokens.stream().anyMatch(token -> token.kind() == Token.Kind.URL || token.kind() == Token.Kind.STAGE)
                ? "put the path in single quotes."
                : "wrap the statement in EXECUTE IMMEDIATE $$ ... $$, which Flyway does not look into.";
    }
}
