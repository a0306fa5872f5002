package dev.firn.intake.check;

import dev.firn.intake.ReadOptions;
import dev.firn.intake.profile.Profile;
import dev.firn.intake.profile.Profiles;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How the user wants a load's files read.
 *
 * @param options those given directly, which win over a profile's
 * @param profile the one that was named
 * @param usual how the feed's files are always read, where neither of those says otherwise
 * @param known those to try on a file that lacks a required column; they are read only then
 * @param command how to type this request, up to its options and files, for a message that proposes another
 */
public record LoadRequest(
        ReadOptions options,
        @Nullable Profile profile,
        ReadOptions usual,
        Supplier<List<Profile>> known,
        String command) {
    /** These options, and no profiles. */
    public static LoadRequest of(ReadOptions options) {
        return new LoadRequest(options, null, ReadOptions.DETECT, List::of, "firn load");
    }

    /** No options, and whichever of these profiles fits. */
    public static LoadRequest of(Profiles profiles, String feed) {
        return new LoadRequest(ReadOptions.DETECT, null, profiles.usualFor(feed), profiles::all, "firn load");
    }
}
