package dev.firn.review.history;

import java.util.Optional;

/**
 * One point in the history of the migration files: a commit, or the work tree.
 *
 * @param order higher for a later one
 * @param id the commit's, also where it is only the first that a shallow clone has; empty for the work tree
 * @param commit empty if it is not known who made the change
 * @param absence why that is not known
 */
public record FileRevision(int order, String id, Optional<Commit> commit, String absence) {
    private static final int SHORT_ID = 7;

    /** The date is the author's, in ISO 8601 with the author's own offset. */
    public record Commit(String id, String author, String date, String subject) {
        public String shortId() {
            return id.substring(0, SHORT_ID);
        }

        public String day() {
            return date.substring(0, date.indexOf('T'));
        }
    }

    @Override
    public String toString() {
        return commit.map(made -> "%s %s %s: %s".formatted(made.shortId(), made.day(), made.author(), made.subject()))
                .orElse(absence);
    }
}
