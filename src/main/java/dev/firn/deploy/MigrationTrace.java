package dev.firn.deploy;

import dev.firn.project.Migration;
import dev.firn.sql.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Follows Flyway through the migrations, so that a failure can say exactly what has been applied. */
final class MigrationTrace {
    private static final int EXCERPT = 70;

    private final List<String> applied = new ArrayList<>();
    private Optional<String> script = Optional.empty();
    private List<Script.Piece> statements = List.of();
    private boolean hasRepeats;
    private int succeeded;
    private int failedAt = -1;
    private Optional<String> error = Optional.empty();

    /** The file is empty for a migration that is not SQL. */
    void starting(String name, Optional<Migration> file) {
        script = Optional.of(name);
        statements = file.map(Migration::statements).orElse(List.of());
        hasRepeats = statements.stream()
                        .map(piece -> SplitCheck.words(piece.text()))
                        .distinct()
                        .count()
                < statements.size();
        succeeded = 0;
    }

    /** Flyway logs a line for every event that it delivers, so statements are counted only where text is ambiguous. */
    boolean countsStatements() {
        return hasRepeats;
    }

    void statementSucceeded() {
        succeeded++;
    }

    void statementFailed(String sql, String message) {
        List<String> words = SplitCheck.words(sql);
        error = Optional.of(message);
        failedAt = IntStream.range(succeeded, statements.size())
                .filter(index -> SplitCheck.words(statements.get(index).text()).equals(words))
                .findFirst()
                .orElse(-1);
    }

    void finished() {
        script.ifPresent(applied::add);
        script = Optional.empty();
    }

    int appliedCount() {
        return applied.size();
    }

    /** Whether a migration began and did not finish, which leaves a failed row in Flyway's history. */
    boolean isInsideMigration() {
        return script.isPresent();
    }

    /** Such as {@code in V014__split.sql, line 9}. */
    String place() {
        String line = failedAt < 0
                ? ""
                : ", line " + statements.get(failedAt).position().line();
        return script.map(name -> "in " + name + line).orElse("between migrations");
    }

    List<String> account() {
        List<String> lines = new ArrayList<>();
        error.ifPresent(
                message -> lines.add("Snowflake said: " + message.strip().replaceAll("\\s*\\R\\s*", " ")));
        if (!applied.isEmpty()) {
            lines.add("Applied before it: " + String.join(", ", applied) + ".");
        }
        if (failedAt < 0) {
            return lines;
        }
        List<Script.Piece> earlier = statements.subList(0, failedAt);
        Optional<Script.Piece> begin = Preflight.openTransaction(earlier);
        List<Script.Piece> kept =
                begin.map(piece -> earlier.subList(0, earlier.indexOf(piece))).orElse(earlier);
        lines.add("Applied and not undone: %d of this file's %d statements.".formatted(kept.size(), statements.size()));
        kept.forEach(piece -> lines.add("  line " + piece.position().line() + ": " + excerpt(piece)));
        begin.ifPresent(
                piece -> lines.add("The transaction begun on line %d was rolled back, unless DDL had committed it."
                        .formatted(piece.position().line())));
        return lines;
    }

    private static String excerpt(Script.Piece piece) {
        String text = piece.text().replaceAll("\\s+", " ");
        // A credential is always a string constant, so nothing from the first one on is shown.
        int end = Math.min(EXCERPT, text.split("'|\\$\\$", 2)[0].length());
        return end == text.length() ? text : text.substring(0, end).stripTrailing() + " ...";
    }
}
