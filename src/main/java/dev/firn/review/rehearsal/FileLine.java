package dev.firn.review.rehearsal;

import dev.firn.schema.Action;

/** A line of a file of the project. */
public record FileLine(String path, int line) {
    public static FileLine of(Action action) {
        return new FileLine(action.file().path(), action.piece().position().line());
    }

    @Override
    public String toString() {
        return path + ":" + line;
    }
}
