package dev.firn.pipeline.status;

import dev.firn.pipeline.Durations;
import dev.firn.pipeline.FeedFiles;
import dev.firn.warehouse.Streams;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * One stream.
 *
 * @param backlog the rows that it holds, where an update is two; empty if it cannot be read
 */
public record StreamStatus(String name, Optional<Long> backlog, boolean stale, Optional<Instant> staleAfter) {
    /** Long enough to outlast a weekend. */
    private static final Duration NOTICE = Duration.ofDays(4);

    static StreamStatus read(Inspection inspection, Streams.Stream stream) {
        String name = stream.name().display();
        if (!FeedFiles.isReadable(stream)) {
            inspection.report(
                    "stream-stale",
                    name,
                    "It is stale%s, so the changes in it are lost to the task."
                            .formatted(stream.invalidReason()
                                    .map(reason -> " (" + reason + ")")
                                    .orElse("")),
                    "Run %s, which replaces it and recovers the rows.".formatted(inspection.command("reprocess")));
            return new StreamStatus(name, Optional.empty(), true, stream.staleAfter());
        }
        stream.staleAfter()
                .map(time -> Duration.between(inspection.now(), time))
                .filter(left -> left.compareTo(notice(inspection)) < 0)
                .ifPresent(left -> inspection.report(
                        "stream-near-stale",
                        name,
                        "Nothing is reading it, and it goes stale in %s.".formatted(Durations.describe(left)),
                        "Run %s before then.".formatted(inspection.command("run"))));
        long backlog = inspection
                .warehouse()
                .queryOne("select count(*) as backlog from " + stream.name().sql())
                .number("backlog");
        return new StreamStatus(name, Optional.of(backlog), false, stream.staleAfter());
    }

    /** Where streams last only days, the usual notice would never stop. */
    private static Duration notice(Inspection inspection) {
        return inspection
                .environment()
                .placeholder("stream_extension_days")
                .map(days -> Duration.ofDays(Math.max(1, Long.parseLong(days))).dividedBy(2))
                .filter(half -> half.compareTo(NOTICE) < 0)
                .orElse(NOTICE);
    }
}
