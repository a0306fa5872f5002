package dev.firn.feed;

import dev.firn.intake.Text;
import dev.firn.project.Environment;
import dev.firn.project.Migration;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The file of a project's next version: beside its newest one, and numbered and named in the same way. */
public final class NextMigration {
    private static final int LONGEST_NAME = 80;

    private NextMigration() {}

    /** The SQL goes below a comment that holds the description. */
    public static FileEdits create(Environment environment, String description, String sql) {
        List<String> words = Identifiers.words(description);
        if (words.isEmpty() || String.join("_", words).length() > LONGEST_NAME) {
            throw Refusals.of(
                    "%s cannot name a migration.".formatted(Text.quoted(description)),
                    "Say what it does in Latin letters, at most " + LONGEST_NAME + " of them.");
        }
        FileEdits edits = new FileEdits(environment.project());
        // Flyway would take a ${ in the comment for a placeholder.
        String comment = description.strip().replaceAll("[\\s\\p{Cntrl}]+", " ").replace("${", "$ {");
        edits.create(path(environment, String.join("_", words)), "-- " + comment + "\n" + sql);
        return edits;
    }

    /** The name is in lower case, with underscores. */
    public static Path path(Environment environment, String name) {
        Migration newest = environment.migrations().stream()
                .filter(migration -> migration.version().isPresent())
                .max(Comparator.comparing(migration -> migration.version().orElseThrow()))
                .orElseThrow(() -> Refusals.of(
                        "the project has no versioned migration to number the next from.",
                        "Write the first by hand, such as V001__" + name + ".sql."));
        List<String> parts = List.of(newest.version().orElseThrow().getVersion().split("\\.", -1));
        String last = parts.get(parts.size() - 1);
        Matcher file = Pattern.compile("(\\D*" + "\\d+[._]".repeat(parts.size() - 1) + ")\\d+(\\W+|_+).*?(\\.\\w+)")
                .matcher(newest.fileName());
        if (!file.matches()) {
            throw Refusals.of(
                    "the name of " + newest.fileName() + " gives no pattern to follow.",
                    "Write the next file by hand.");
        }
        String next = padded(new BigInteger(last).add(BigInteger.ONE), last);
        return newest.path().resolveSibling(file.group(1) + next + file.group(2) + name + file.group(3));
    }

    /** At least as wide as those digits. */
    static String padded(BigInteger number, String digits) {
        return String.format(Locale.ROOT, "%0" + digits.length() + "d", number);
    }
}
