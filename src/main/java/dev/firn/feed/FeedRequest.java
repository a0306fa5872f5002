package dev.firn.feed;

import dev.firn.intake.ReadOptions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What {@code firn new feed} was given. Columns go by the sample's headers, and whatever is empty is proposed.
 *
 * @param options how to read the sample, and later files
 */
public record FeedRequest(
        String name,
        Path sample,
        List<String> key,
        Optional<String> version,
        Optional<String> deleted,
        FeedMode mode,
        Optional<String> person,
        List<String> personal,
        Map<String, ColumnKind> kinds,
        ReadOptions options) {}
