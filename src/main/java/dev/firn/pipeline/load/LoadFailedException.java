package dev.firn.pipeline.load;

/** The warehouse did not take a file that had passed its checks. No file of the load was loaded. */
public final class LoadFailedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    LoadFailedException(String cause) {
        super("error [load-failed]: " + cause.strip()
                + "\n  No row of this load was kept.\n  Next: load the files again.");
    }
}
