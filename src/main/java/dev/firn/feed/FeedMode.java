package dev.firn.feed;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a feed's files are, and how much of them Silver keeps. Without any of these, a row replaces the one with its key.
 *
 * @param isSnapshot each file is the whole table
 * @param isAppend each row is an event, and has no key
 * @param hasHistory a table beside Silver's keeps every version
 * @param deletionWord what the column of deletions holds in one, if it is no flag
 */
public record FeedMode(boolean isSnapshot, boolean isAppend, boolean hasHistory, Optional<String> deletionWord) {
    static final String WORD = "[A-Za-z0-9_-]{1,40}";

    /** The flag that the generated SQL derives from the word, and that a history has. */
    static final String DELETION = "is_deletion";

    FeedMode withDeletionWord(String word) {
        return new FeedMode(isSnapshot, isAppend, hasHistory, Optional.of(word));
    }

    /** As {@code ops.feeds} has it. */
    String word() {
        return isSnapshot ? "snapshot" : isAppend ? "append" : "merge";
    }

    /** The columns that the generated SQL adds for it. */
    List<String> ownColumns() {
        List<String> names = new ArrayList<>(hasHistory ? List.of("valid_from", "valid_to") : List.of());
        if (hasHistory || deletionWord.isPresent()) {
            names.add(DELETION);
        }
        if (isSnapshot) {
            names.add("snapshot_number");
        }
        return names;
    }

    /** Why it cannot go with these, if it cannot. */
    Optional<String> contradiction(boolean hasKey, boolean hasVersion, boolean hasDeletions) {
        if (isAppend && isSnapshot) {
            return Optional.of("append adds every row, and a snapshot replaces them all");
        } else if (isAppend && hasHistory) {
            return Optional.of("append never replaces a row, so it has no history");
        } else if (isAppend && (hasKey || hasVersion || hasDeletions)) {
            return Optional.of("append keeps every row, so it has no "
                    + (hasKey ? "key" : hasVersion ? "version" : "column of deletions"));
        } else if (isSnapshot && hasVersion) {
            return Optional.of("the latest snapshot wins whatever its rows say, so it has no version");
        } else if (isSnapshot && hasDeletions) {
            return Optional.of("a snapshot deletes a row by lacking it, so it has no column of deletions");
        }
        return Optional.empty();
    }
}
