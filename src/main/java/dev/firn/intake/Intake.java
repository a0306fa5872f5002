package dev.firn.intake;

import dev.firn.intake.RowScanner.InvalidTextException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks a load's files against a feed. */
public final class Intake {
    private final Feed feed;
    private final ReadOptions options;
    private final Progress progress;
    private final Map<String, String> mapping = new LinkedHashMap<>();

    public Intake(Feed feed, ReadOptions options, Progress progress) {
        this.feed = feed;
        this.options = options;
        this.progress = progress;
        options.mapping().forEach((theirs, ours) -> mapping.put(theirs, feedColumn(theirs, ours)));
    }

    private String feedColumn(String theirs, String ours) {
        return feed.columnNames().stream()
                .filter(column -> Header.letters(column).equals(Header.letters(ours)))
                .findFirst()
                .orElseThrow(() -> new RefusedFileException(
                        "--map " + theirs + "=" + ours,
                        "bad-mapping",
                        "The feed " + feed.name() + " has no column " + Text.quoted(ours) + ". It has "
                                + String.join(", ", feed.columnNames()) + ".",
                        "write the file's name first and the feed's second: --map 'Their Column=" + feed.key() + "'."));
    }

    /**
     * Reads each file to its end.
     *
     * @throws RefusedFileException for the first file that cannot be loaded
     * @throws IOException if the temporary folder cannot be written, or a file fails in the middle
     */
    public List<CheckedFile> check(List<Path> files) throws IOException {
        List<CheckedFile> checked = new ArrayList<>();
        for (Path file : files) {
            checked.add(check(file));
        }
        refuseUnusedMappings(checked);
        refuseMixedCurrencies(checked);
        return checked;
    }

    private CheckedFile check(Path file) throws IOException {
        Source source;
        try {
            source = Source.inspect(file, options.encoding());
        } catch (IOException failure) {
            throw RefusedFileException.unreadable(file, failure);
        }
        try (ContentHash hash = new ContentHash(file)) {
            return check(source, hash);
        }
    }

    private CheckedFile check(Source source, ContentHash hash) throws IOException {
        try {
            Table table = new Table(source, feed, Layout.find(source, feed, mapping));
            progress.start("Checking " + source.file().getFileName(), source.size());
            return new CheckedFile(table, options, hash, progress);
        } catch (InvalidTextException invalid) {
            if (source.assumed()) {
                return check(source.in(Encodings.westernOrRefuse(source, invalid.line)), hash);
            }
            throw Encodings.unclear(
                    source,
                    invalid.line,
                    "This line is not " + source.encoding().name() + " text.");
        }
    }

    /** A mapping may suit only some of the files, but one that suits none is a slip. */
    private void refuseUnusedMappings(List<CheckedFile> files) {
        for (String theirs : mapping.keySet()) {
            if (files.stream().noneMatch(file -> file.header().usedMappings().contains(theirs))) {
                List<String> names = files.stream()
                        .flatMap(file -> file.header().names().stream())
                        .distinct()
                        .map(Text::quoted)
                        .toList();
                throw new RefusedFileException(
                        "--map " + theirs + "=" + options.mapping().get(theirs),
                        "bad-mapping",
                        "No file has a column " + Text.quoted(theirs) + ". The headers are " + Text.list(names) + ".",
                        "correct the name, or leave the option out.");
            }
        }
    }

    private static void refuseMixedCurrencies(List<CheckedFile> files) {
        Map<String, Path> seen = new LinkedHashMap<>();
        for (CheckedFile file : files) {
            if (file.currency().isEmpty()) {
                continue;
            }
            seen.forEach((currency, other) -> {
                if (!Currencies.mayBeSame(currency, file.currency())) {
                    throw Currencies.mixed(
                            file.path().toString(),
                            file.currency() + " here, and " + currency + " in " + Text.printable(other.toString()));
                }
            });
            seen.putIfAbsent(file.currency(), file.path());
        }
    }
}
