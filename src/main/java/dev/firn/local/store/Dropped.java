package dev.firn.local.store;

import java.time.Instant;

/**
 * Marks an entry that has left the catalog but can still be brought back.
 *
 * @param root the id of the object that the DROP named, which may be this one or hold it
 * @param parent the id of the schema or database that held that object; zero for a database
 * @param until when it is gone for good
 */
@Stored("dropped(root, parent, at, until)")
public record Dropped(long root, long parent, Instant at, Instant until) {}
