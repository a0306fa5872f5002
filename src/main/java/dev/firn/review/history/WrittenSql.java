package dev.firn.review.history;

import dev.firn.failure.Secrets;
import dev.firn.project.Migration;
import dev.firn.review.lint.hygiene.CredentialInSql;
import dev.firn.review.report.PlainText;
import dev.firn.schema.Action;
import dev.firn.sql.Script;
import java.util.stream.Collectors;

/** A statement as its author wrote it, with its placeholders unfilled, since their values may be secret. */
public final class WrittenSql {
    private WrittenSql() {}

    public static String of(Action action) {
        Script.Piece piece = action.piece();
        if (CredentialInSql.isIn(piece)) {
            return "-- Not shown, since it holds a credential.";
        }
        Migration file = action.file().migration();
        String text = piece.text();
        if (!file.source().equals(file.sql())) {
            // Filling keeps the lines' numbers, and not the places within them.
            int start = piece.position().offset();
            String head = file.sql().substring(file.sql().lastIndexOf('\n', start) + 1, start);
            String tail = file.sql()
                    .substring(start + text.length())
                    .lines()
                    .findFirst()
                    .orElse("");
            text = file.source()
                    .lines()
                    .skip(piece.position().line() - 1L)
                    .limit(text.lines().count())
                    .collect(Collectors.joining("\n"));
            if (!text.startsWith(head) || !text.endsWith(tail)) {
                // Its line has another statement with a placeholder.
                return printable(piece.text());
            }
            text = text.substring(head.length(), Math.max(head.length(), text.length() - tail.length()));
        }
        return printable(text);
    }

    private static String printable(String statement) {
        return Secrets.hide(statement).lines().map(PlainText::printable).collect(Collectors.joining("\n", "", ";"));
    }
}
