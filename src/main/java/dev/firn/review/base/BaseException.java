package dev.firn.review.base;

/** The base cannot be found or read. The message says why, and what to do next. */
public final class BaseException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BaseException(String message) {
        super(message);
    }

    public BaseException(String message, Throwable cause) {
        super(message, cause);
    }
}
