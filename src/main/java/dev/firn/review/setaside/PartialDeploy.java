package dev.firn.review.setaside;

import dev.firn.deploy.DeployException;
import dev.firn.deploy.Deployer;
import dev.firn.deploy.SplitCheck;
import dev.firn.deploy.StatementFailures.Decision;
import dev.firn.failure.Failure;
import dev.firn.project.Environment;
import dev.firn.schema.Id;
import dev.firn.schema.SourceFile;
import dev.firn.schema.Step;
import dev.firn.schema.Timeline;
import dev.firn.sql.Script;
import dev.firn.sql.tree.Alter;
import dev.firn.warehouse.WarehouseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A deploy to a throwaway warehouse that went past each statement that failed.
 *
 * @param stop why it did not end well all the same: a refusal before it, or a task or a refresh after it
 */
public record PartialDeploy(List<FailedStatement> failed, Optional<String> stop, List<String> unapplied) {
    /** The steps are those of the files that are to run. The environment must be on the engine. */
    public static PartialDeploy run(
            Environment environment, List<SourceFile> files, Timeline steps, StandIns standIns) {
        List<FailedStatement> failed = new ArrayList<>();
        Set<String> begun = new HashSet<>();
        Optional<String> stop = Optional.empty();
        try {
            new Deployer(environment, line -> {}, script -> begun.add(fileName(script)))
                    .migrate((script, sql, failure, connection) -> {
                        List<String> words = SplitCheck.words(sql);
                        for (SourceFile file : files) {
                            for (Script.Piece piece : file.fileName().equals(fileName(script))
                                    ? file.pieces()
                                    : List.<Script.Piece>of()) {
                                if (WarehouseException.of(failure).isConnectionFailure()
                                        || !SplitCheck.words(piece.text()).equals(words)) {
                                    continue;
                                }
                                // A stand-in is made in another session, which would wait for this one's writes.
                                if (!connection.getAutoCommit()) {
                                    connection.commit();
                                }
                                if (standIns.provideFor(environment, stepsOf(piece, file, steps))) {
                                    return Decision.RETRY;
                                }
                                failed.add(FailedStatement.of(file, piece, failure));
                                return Decision.SKIP;
                            }
                        }
                        return Decision.FAIL;
                    });
        } catch (DeployException failure) {
            stop = Optional.of(withoutAdvice(failure));
        }
        standIns.provideRest(environment);
        return new PartialDeploy(
                failed,
                stop,
                files.stream()
                        .filter(file -> !begun.contains(file.fileName()))
                        .map(SourceFile::path)
                        .toList());
    }

    private static String fileName(String script) {
        return script.substring(script.lastIndexOf('/') + 1);
    }

    private static List<Step> stepsOf(Script.Piece piece, SourceFile file, Timeline steps) {
        return steps.steps().stream()
                .filter(step ->
                        step.file().equals(file) && step.action().piece().equals(piece))
                .toList();
    }

    /** What a failed deploy left suspended, and how to repair it, does not matter in a warehouse that is thrown away. */
    public static String withoutAdvice(Failure failure) {
        String remedy =
                failure.id().equals("migration-failed") ? "" : failure.account().remedy();
        return (failure.diagnosis() + (remedy.isEmpty() ? "" : "\nNext: " + remedy))
                .lines()
                .map(String::strip)
                .collect(Collectors.joining("\n"));
    }

    /**
     * What is missing or wrong in the warehouse for want of these statements, each with its cause. A grant, a setting or
     * a write that was left out spoils no object.
     */
    public Map<Id, FailedStatement> spoiled(Timeline timeline) {
        Map<Id, FailedStatement> spoiled = new TreeMap<>();
        for (Step step : failed.isEmpty() ? List.<Step>of() : timeline.steps()) {
            failed.stream()
                    .filter(statement -> statement.is(step.file(), step.action().piece()))
                    .findFirst()
                    .ifPresent(statement -> step.now()
                            .flatMap(timeline.end()::laterSelf)
                            .filter(object -> object.defined().equals(step.action()) || reshapes(step))
                            .ifPresent(object -> spoiled.putIfAbsent(object.id(), statement)));
        }
        return spoiled;
    }

    private static boolean reshapes(Step step) {
        return step.statement() instanceof Alter
                && !step.was()
                        .map(was -> was.shape().names())
                        .equals(step.now().map(now -> now.shape().names()));
    }
}
