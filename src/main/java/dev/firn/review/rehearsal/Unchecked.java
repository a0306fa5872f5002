package dev.firn.review.rehearsal;

import dev.firn.review.model.Change;
import dev.firn.schema.SourceFile;
import dev.firn.sql.Script;
import dev.firn.sql.Wording;
import java.util.ArrayList;
import java.util.List;

/**
 * A statement of the deploy that the engine skipped, or that lint could not read.
 *
 * @param isOpen whether this change wrote it, and has not allowed it
 */
public record Unchecked(String path, int line, String why, boolean isOpen) {

    String description() {
        return "%s:%d, %s".formatted(path, line, why);
    }

    public static boolean isAllowed(Script.Piece piece) {
        return piece.directives("allow").stream().anyMatch(allowance -> allowance.matches("(?s)unchecked\\s+\\S.*"));
    }

    static List<Unchecked> in(Change change) {
        List<Unchecked> statements = new ArrayList<>();
        for (SourceFile file : change.pending()) {
            List<Script.Piece> earlier =
                    change.base().counterpart(file).map(SourceFile::pieces).orElse(List.of());
            for (Script.Piece piece : file.pieces()) {
                boolean isOpen =
                        !isAllowed(piece) && earlier.stream().noneMatch(old -> Wording.same(old.text(), piece.text()));
                piece.snowflakeOnly()
                        .map(reason -> "which is left to Snowflake: " + reason)
                        .or(() -> file.unread().stream()
                                .filter(unread -> unread.piece().equals(piece))
                                .map(unread -> "which could not be analysed: " + unread.reason())
                                .findFirst())
                        .ifPresent(why -> statements.add(
                                new Unchecked(file.path(), piece.position().line(), why, isOpen)));
            }
        }
        return statements;
    }
}
