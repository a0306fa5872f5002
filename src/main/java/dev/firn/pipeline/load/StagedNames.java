package dev.firn.pipeline.load;

import dev.firn.intake.check.CheckedFile;
import java.text.Normalizer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names for one load's files. They sort in order of arrival, which decides between versions of a row when the stage's
 * times tie, and they are new, because PUT and COPY both pass over a name that they have seen.
 */
final class StagedNames {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmssSSS", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final Pattern STAMPED = Pattern.compile("(?:^|/)([0-9]{8}T[0-9]{9})_[^/]*$");
    private static final int LONGEST_STEM = 100;

    private final Instant now;
    private final Optional<Instant> previous;
    private final String stamp;
    private final String indexFormat;

    /** {@code latest} is the last name in the ledger, after which these sort even if the clock says otherwise. */
    StagedNames(Instant now, Optional<String> latest, int files) {
        this.now = now;
        previous = latest.flatMap(StagedNames::time);
        Instant earliest = previous.map(time -> time.plus(1, ChronoUnit.MILLIS)).orElse(now);
        stamp = STAMP.format(earliest.isAfter(now) ? earliest : now);
        indexFormat = "%0" + Math.max(4, Integer.toString(files).length()) + "d";
    }

    /** When the load that staged this file began, if a load did. */
    static Optional<Instant> time(String path) {
        Matcher name = STAMPED.matcher(path);
        try {
            return name.find() ? Optional.of(STAMP.parse(name.group(1), Instant::from)) : Optional.empty();
        } catch (DateTimeParseException onlyAlike) {
            return Optional.empty();
        }
    }

    Instant now() {
        return now;
    }

    /** Whether the feed has had earlier loads, and none yet today. */
    boolean isFirstToday() {
        return previous.filter(time -> time.isBefore(now.truncatedTo(ChronoUnit.DAYS)))
                .isPresent();
    }

    /** For CSV that COPY reads. A snapshot's name tells the merge whether it was forced. */
    String forCopy(int index, CheckedFile file, boolean isForced, boolean gzip) {
        String stem = safeName(file)
                .replaceFirst("(?i)(\\.(csv|tsv|psv|tab|txt|dat|json|jsonl|ndjson|parquet|xlsx))?(\\.gz)?$", "");
        return prefix(index, file) + stem + (isForced ? ".force" : "") + (gzip ? ".csv.gz" : ".csv");
    }

    /** For the original of a converted file, which keeps its extension. */
    String forOriginal(int index, CheckedFile file) {
        return prefix(index, file) + safeName(file);
    }

    private String prefix(int index, CheckedFile file) {
        return stamp + "_" + String.format(Locale.ROOT, indexFormat, index) + contentMark(file);
    }

    /** What the names of all loads of these bytes have in them. */
    static String contentMark(CheckedFile file) {
        return "_" + file.fingerprint().contentHash().substring(0, 12) + "_";
    }

    /** Nothing that a glob, a URL or a file system would read as anything else. The ledger keeps the real name. */
    private static String safeName(CheckedFile file) {
        String name = Normalizer.normalize(String.valueOf(file.path().getFileName()), Normalizer.Form.NFD)
                .replaceAll("\\p{M}", "")
                .replaceAll("[^A-Za-z0-9.-]+|\\.(?=\\.|$)", "_");
        return name.substring(Math.max(0, name.length() - LONGEST_STEM));
    }
}
