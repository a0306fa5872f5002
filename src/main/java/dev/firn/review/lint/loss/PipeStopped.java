package dev.firn.review.lint.loss;

import dev.firn.review.lint.rule.Objection;
import dev.firn.review.lint.rule.Place;
import dev.firn.review.lint.rule.Rule;
import dev.firn.review.lint.rule.Subject;
import dev.firn.schema.DatabaseObject;
import dev.firn.schema.Step;
import dev.firn.sql.ObjectKind;
import dev.firn.sql.tree.Alter;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A pipe is left stopped: its stage is replaced or pointed elsewhere, or it is paused and never resumed.
 *
 * @see <a href="https://docs.snowflake.com/en/user-guide/data-load-snowpipe-manage">Managing Snowpipe</a>
 */
final class PipeStopped extends Rule {
    PipeStopped() {
        super(Basis.CHANGE);
    }

    @Override
    public void check(Subject subject, Consumer<Objection> report) {
        for (Step step : subject.steps()) {
            Optional<DatabaseObject> stage = step.was()
                    .filter(was -> was.is(ObjectKind.STAGE) && subject.end().has(was.id()) && disturbs(step, was));
            for (DatabaseObject pipe :
                    stage.isPresent() ? step.before().all(ObjectKind.PIPE) : List.<DatabaseObject>of()) {
                if (step.before()
                                .usage(pipe)
                                .inputs()
                                .contains(stage.orElseThrow().id())
                        && subject.end().laterSelf(pipe).isPresent()) {
                    report.accept(
                            new Objection(
                                    Place.of(step.action()),
                                    pipe.toString(),
                                    "This %s the stage %s under the pipe %s."
                                            .formatted(
                                                    step.ended().isEmpty() ? "moves" : "replaces", stage.get(), pipe),
                                    "The pipe stops until it is created again, and nothing reports an error.",
                                    "leave the stage as it is; or pause the pipe, change the stage, and create the pipe again."));
                }
            }
            if (step.statement() instanceof Alter
                    && step.was()
                            .filter(was -> was.is(ObjectKind.PIPE) && !isPaused(was))
                            .isPresent()
                    && step.now()
                            .filter(PipeStopped::isPaused)
                            .flatMap(subject.end()::laterSelf)
                            .filter(PipeStopped::isPaused)
                            .isPresent()) {
                report.accept(new Objection(
                        Place.of(step.action()),
                        step.target().orElseThrow().toString(),
                        "This pauses %s, and nothing resumes it."
                                .formatted(step.target().orElseThrow()),
                        "No file is loaded, and after 14 days the waiting notifications are dropped.",
                        "end with ALTER PIPE ... SET PIPE_EXECUTION_PAUSED = FALSE."));
            }
        }
    }

    /** Replacing an internal stage is {@link StageReplaced}'s to report. */
    private static boolean disturbs(Step step, DatabaseObject was) {
        if (!step.ended().isEmpty()) {
            return !was.isInternalStage();
        }
        return step.now()
                .filter(now -> Stream.of("URL", "STORAGE_INTEGRATION", "ENCRYPTION")
                        .anyMatch(option -> !now.options()
                                .value(option)
                                .equals(was.options().value(option))))
                .isPresent();
    }

    private static boolean isPaused(DatabaseObject pipe) {
        return pipe.options().flag("PIPE_EXECUTION_PAUSED", false);
    }
}
