package dev.firn.project;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The line {@code -- firn:replaces-checksum <checksum> <reason>} of a versioned file that was corrected after its
 * release. A database that applied the earlier text is taken to have applied this one.
 */
public record Replacement(int line, int checksum, String reason) {
    public static final String MARK = "-- firn:replaces-checksum";

    private static final Pattern LINE = Pattern.compile("\\s*--\\s*firn:replaces-checksum\\b(.*)");
    private static final Pattern COMPLETE = Pattern.compile("\\s+(-?[0-9]{1,10})\\s+(\\S.*)");

    /** The numbers of the lines that attempt a declaration, sound or not. */
    public static List<Integer> attempts(Migration migration) {
        List<String> lines = migration.source().lines().toList();
        return IntStream.rangeClosed(1, lines.size())
                .filter(number -> LINE.matcher(lines.get(number - 1)).matches())
                .boxed()
                .toList();
    }

    /** Empty unless the file is versioned and has exactly one declaration, with a checksum and a reason. */
    public static Optional<Replacement> in(Migration migration) {
        List<Integer> attempts = attempts(migration);
        if (migration.isRepeatable() || attempts.size() != 1) {
            return Optional.empty();
        }
        int line = attempts.get(0);
        String text = migration.source().lines().toList().get(line - 1);
        Matcher parts = COMPLETE.matcher(LINE.matcher(text).replaceFirst("$1"));
        if (!parts.matches()) {
            return Optional.empty();
        }
        long checksum = Long.parseLong(parts.group(1));
        return checksum == (int) checksum
                ? Optional.of(
                        new Replacement(line, (int) checksum, parts.group(2).strip()))
                : Optional.empty();
    }
}
