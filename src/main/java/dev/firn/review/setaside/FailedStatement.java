package dev.firn.review.setaside;

import dev.firn.deploy.SplitCheck;
import dev.firn.schema.SourceFile;
import dev.firn.sql.Script;
import dev.firn.warehouse.WarehouseException;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A statement of a migration that the engine did not run.
 *
 * @param words its tokens, by which it is known in another state of its file
 * @param isBeyondEngine whether the reason lies with the engine, and says nothing about Snowflake
 */
public record FailedStatement(String path, int line, List<String> words, String reason, boolean isBeyondEngine) {
    private static final Pattern ENGINES_OWN =
            Pattern.compile("The local engine does not model|Database 'SNOWFLAKE' does not|\\b99900[134]\\b");

    static FailedStatement of(SourceFile file, Script.Piece piece, SQLException failure) {
        String message = WarehouseException.of(failure).oneLine();
        return new FailedStatement(
                file.path(),
                piece.position().line(),
                SplitCheck.words(piece.text()),
                shortened(message),
                isBeyondEngine(failure.getErrorCode() + " " + message));
    }

    /** A task's history has only the text of an error, with its number in it. */
    public static boolean isBeyondEngine(String error) {
        return ENGINES_OWN.matcher(error).find();
    }

    /** An error on one line, without the advice that is for a real deploy. */
    public static String shortened(String error) {
        return error.replaceAll("\\s+", " ")
                .replaceFirst("^SQL compilation error: ", "")
                .replaceFirst(" The statement may be fine on Snowflake.*", "");
    }

    public boolean is(SourceFile file, Script.Piece piece) {
        return path.equals(file.path())
                && line == piece.position().line()
                && words.equals(SplitCheck.words(piece.text()));
    }

    /** Whether the other is the same statement, in a file that may since have been moved or edited. */
    public boolean repeats(FailedStatement other) {
        return words.equals(other.words);
    }

    public String place() {
        return path + ":" + line;
    }
}
