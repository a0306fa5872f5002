package dev.firn.sqltest;

/** A test file that is malformed, or that expects something else than happens. */
final class TestFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    TestFailure(String message) {
        super(message, null, false, false);
    }
}
