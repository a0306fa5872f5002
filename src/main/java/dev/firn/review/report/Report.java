package dev.firn.review.report;

import tools.jackson.databind.JsonNode;

/** What a plan and a rehearsal have in common. */
public interface Report {
    /** False if the change must not be deployed as it is. */
    boolean passed();

    Document document();

    JsonNode json();
}
