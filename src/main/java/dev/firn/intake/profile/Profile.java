package dev.firn.intake.profile;

import dev.firn.intake.ReadOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options for one kind of export. A file need not have every column that they name.
 *
 * @param feed null if any feed with the right columns will do
 * @param landmarks the headers by which such an export is known; if empty, all those that the options map
 */
public record Profile(String name, @Nullable String feed, List<String> landmarks, ReadOptions options) {
    public List<String> requiredHeaders() {
        return landmarks.isEmpty() ? List.copyOf(options.rules().mapping().keySet()) : landmarks;
    }
}
