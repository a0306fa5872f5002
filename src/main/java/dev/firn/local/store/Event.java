package dev.firn.local.store;

import java.time.Instant;

/**
 * A line of history: a task run, a refresh or a loaded file. Like a facet, the detail is stored as JSON.
 *
 * @param subject the id of the object that it is about
 * @param key what it can be looked up by within that object; may be empty
 * @param expires when it may be forgotten
 */
public record Event(long subject, String key, Instant expires, Record detail) {}
