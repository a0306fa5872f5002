package dev.firn.pipeline;

/** An operation could not be done. The message says why and what to do next. */
public final class PipelineException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean badRequest;

    private PipelineException(String message, boolean badRequest) {
        super(message);
        this.badRequest = badRequest;
    }

    /** The user named something that is not there. */
    static PipelineException badRequest(String message) {
        return new PipelineException(message, true);
    }

    /** The work began and was not seen to end. */
    static PipelineException unfinished(String message) {
        return new PipelineException(message, false);
    }

    static PipelineException notDeployed(String missing) {
        return badRequest("this database has no %s that the role can see.\n".formatted(missing)
                + "Deploy the pipeline with `firn migrate`, or check the role's grants.");
    }

    public boolean isBadRequest() {
        return badRequest;
    }
}
