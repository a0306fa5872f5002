package dev.firn.cli;

import dev.firn.pipeline.PipelineException;
import java.util.Optional;

/** A command that operates a deployed pipeline. */
abstract class OperatorCommand extends Subcommand {
    @Override
    Optional<Failure> explain(Exception problem) {
        return problem instanceof PipelineException refusal
                ? Optional.of(new Failure(refusal.isBadRequest() ? Exit.USAGE : Exit.UNFINISHED, refusal))
                : Optional.empty();
    }
}
