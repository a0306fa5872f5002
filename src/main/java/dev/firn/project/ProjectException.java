package dev.firn.project;

import dev.firn.failure.Failure;

/** The project's files, or the variables that they rely on, are wrong. */
public final class ProjectException extends Failure {
    private static final long serialVersionUID = 1L;

    public ProjectException(String id, String reason, String remedy) {
        this(id, "", reason, remedy);
    }

    public ProjectException(String id, String place, String reason, String remedy) {
        super(Kind.BAD_INPUT, new Account(id, place, reason, remedy), false);
    }
}
