package dev.firn.deploy;

import dev.firn.project.Migration;
import dev.firn.sql.Lexer;
import dev.firn.sql.Script;
import dev.firn.sql.Token;
import dev.firn.warehouse.History;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reasons to refuse a deploy before it changes anything. Flyway validates before the lock is taken, so what it checked
 * against the history is checked again here: another deploy may have finished in between.
 */
final class Preflight {
    private static final String UNCHANGED = "Nothing was applied.";

    private Preflight() {}

    /** Returns the pending migrations, unless it throws a {@link DeployException}. */
    static List<Migration> check(Target target, History history, List<Migration> files) {
        history.failed().ifPresent(failed -> {
            throw needsRepair(target, failed.script());
        });
        List<History.Entry> missing = history.missingFrom(files);
        if (!missing.isEmpty()) {
            throw new DeployException(
                    "checkout-behind",
                    "%s has migrations that this checkout lacks: %s"
                            .formatted(
                                    target.environment(),
                                    missing.stream().map(History.Entry::script).collect(Collectors.joining(", "))),
                    List.of("Deploying it would put older definitions back. " + UNCHANGED),
                    "deploy from a commit that has them. To undo a change, add a migration that reverses it.");
        }
        List<Migration> edited = history.edited(files);
        if (!edited.isEmpty()) {
            throw new DeployException(
                    "version-differs",
                    "%s is not what %s has under that version"
                            .formatted(edited.get(0).fileName(), target.environment()),
                    List.of(UNCHANGED),
                    "restore the file that was applied, and put the change in a new version.\n"
                            + "If that file cannot run on a new database, see \"Correcting a released file\" in `firn docs deploys`.");
        }
        List<Migration> pending = history.pending(files);
        pending.forEach(Preflight::checkScript);
        return pending;
    }

    static void refuse(Target target, List<UnmanagedLosses.Threat> threats) {
        if (!threats.isEmpty()) {
            throw new DeployException(
                    "unmanaged-data",
                    "the deploy would destroy data that was put into %s by other means".formatted(target.environment()),
                    Stream.concat(threats.stream().map(UnmanagedLosses.Threat::sentence), Stream.of(UNCHANGED))
                            .toList(),
                    "to keep it, write CREATE ... IF NOT EXISTS or ALTER.\nIf the loss is intended, put this above the statement: "
                            + threats.stream()
                                    .map(threat -> "-- firn:allow " + threat.rule() + " <reason>")
                                    .distinct()
                                    .collect(Collectors.joining(" or ")));
        }
    }

    static DeployException needsRepair(Target target, String script) {
        return new DeployException(
                "needs-repair",
                "an earlier deploy to %s failed in %s".formatted(target.environment(), script),
                List.of(UNCHANGED + " Root tasks that it suspended are still suspended."),
                "undo what the file had applied, correct it, run %s, then %s."
                        .formatted(target.command("repair"), target.command("migrate")));
    }

    static void checkScript(Migration migration) {
        SplitCheck.of(migration.sql()).ifPresent(problem -> {
            throw new DeployException(
                    "split-differs",
                    migration.fileName() + ", line " + problem.position().line(),
                    List.of(problem.what() + " " + UNCHANGED),
                    problem.remedy());
        });
        openTransaction(migration.statements()).ifPresent(begin -> {
            throw new DeployException(
                    "transaction-left-open",
                    migration.fileName() + ", line " + begin.position().line(),
                    List.of("This transaction has no COMMIT, so Flyway would record work that may never be kept. "
                            + UNCHANGED),
                    "end it with COMMIT in the same file.");
        });
    }

    /** The BEGIN that these statements leave without a COMMIT or ROLLBACK. */
    static Optional<Script.Piece> openTransaction(List<Script.Piece> statements) {
        Optional<Script.Piece> open = Optional.empty();
        for (Script.Piece statement : statements) {
            List<Token> tokens = Lexer.tokens(statement.text());
            Token first = tokens.get(0);
            if ((first.is("BEGIN") || first.is("START")) && tokens.stream().noneMatch(token -> token.is(";"))) {
                open = Optional.of(statement);
            } else if (first.is("COMMIT") || first.is("ROLLBACK")) {
                open = Optional.empty();
            }
        }
        return open;
    }
}
