package dev.firn.feed;

import dev.firn.project.ProjectException;

/** How this package says no. Nothing has been written by then. */
final class Refusals {
    private Refusals() {}

    static ProjectException of(String cause, String remedy) {
        return new ProjectException("refused", cause, remedy);
    }
}
