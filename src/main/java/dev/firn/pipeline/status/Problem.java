package dev.firn.pipeline.status;

/**
 * Something that needs a person.
 *
 * @param id a stable name for the kind of problem, such as {@code task-failing}
 * @param subject the task, stream, table, feed or file
 */
public record Problem(String id, String subject, String cause, String remedy) {}
