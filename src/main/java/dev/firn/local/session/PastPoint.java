package dev.firn.local.session;

import java.time.Instant;

/**
 * The point that an AT or a BEFORE names.
 *
 * @param after the id of a statement that began at that time and whose own changes count; otherwise empty
 */
public record PastPoint(Instant time, String after) {}
