package dev.firn.review.lint;

import dev.firn.review.lint.rule.Place;
import dev.firn.schema.SourceFile;
import dev.firn.sql.Lexer;
import dev.firn.sql.Position;
import dev.firn.sql.Script;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A comment {@code -- firn:allow <rule> <reason>}, above a statement or inside it.
 *
 * @param statement empty if none follows
 */
record Allowance(SourceFile file, Position position, Optional<Script.Piece> statement, String rule, String reason) {
    /** The id under which a faulty allowance is reported. */
    static final String RULE = "invalid-allowance";

    /** Not a rule: it is for a strict rehearsal, and accepts a statement that could not be run. */
    static final String UNCHECKED = "unchecked";

    private static final Pattern DIRECTIVE = Pattern.compile("--\\s*firn:allow(?:\\s+(\\S*)\\s*(.*))?", Pattern.DOTALL);

    static List<Allowance> in(SourceFile file) {
        List<Allowance> found = new ArrayList<>();
        for (Token token : tokens(file.migration().sql(), Position.START)) {
            Optional<Script.Piece> statement = file.pieces().stream()
                    .filter(piece -> piece.position().offset() + piece.text().length()
                            > token.position().offset())
                    .findFirst();
            for (Token comment :
                    token.text().startsWith("$$") ? tokens(token.value(), token.position()) : List.of(token)) {
                Matcher directive = DIRECTIVE.matcher(comment.text().strip());
                if (directive.matches()) {
                    found.add(new Allowance(
                            file,
                            comment.position(),
                            statement,
                            Objects.requireNonNullElse(directive.group(1), ""),
                            Objects.requireNonNullElse(directive.group(2), "")));
                }
            }
        }
        return found;
    }

    /** Comments, and the bodies that may hold more. Text that cannot be cut into tokens is reported elsewhere. */
    private static List<Token> tokens(String sql, Position start) {
        try {
            return Lexer.tokens(sql, start).stream()
                    .filter(token -> token.text().contains("firn:allow"))
                    .toList();
        } catch (SqlSyntaxException unclosed) {
            return List.of();
        }
    }

    /** One inside a body accepts only what comes after it, unless the finding is not about one statement. */
    boolean accepts(String ruleId, Place place) {
        return rule.equals(ruleId)
                && !reason.isEmpty()
                && statement.isPresent()
                && (position.line()
                                <= Math.max(
                                        place.position().line(),
                                        statement.get().position().line())
                        || !file.path().equals(place.path())
                        || place.statements().size() > 1)
                && place.statements()
                        .contains(new Place.Spot(file.path(), statement.get().position()));
    }
}
