package dev.firn.project;

/** The project's files, or the variables that they rely on, are wrong. The message says where and what to do. */
public final class ProjectException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ProjectException(String message) {
        super(message);
    }

    public ProjectException(String message, Throwable cause) {
        super(message, cause);
    }
}
