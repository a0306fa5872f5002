package dev.firn.intake;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The files that a list of files and folders stands for.
 *
 * @param inFolders those of them that a folder gave, in an order that nobody chose
 * @param notes what each folder holds besides
 */
public record InputFiles(List<Path> files, Set<Path> inFolders, List<String> notes) {
    private static final Pattern TABLE =
            Pattern.compile("(?is).*\\.(csv|tsv|psv|tab|txt|dat|gz|json|jsonl|ndjson|parquet|xlsx)");
    private static final Pattern DIGITS = Pattern.compile("[0-9]{1,18}");

    /** Files keep their order. A folder gives its tables in name order, in which part2 comes before part10. */
    public static InputFiles of(List<Path> arguments) {
        InputFiles found = new InputFiles(new ArrayList<>(), new HashSet<>(), new ArrayList<>());
        for (Path argument : arguments) {
            if (Files.isDirectory(argument)) {
                found.addFolder(argument);
            } else {
                found.files.add(argument);
            }
        }
        return found;
    }

    private void addFolder(Path folder) {
        int before = files.size();
        List<String> others = new ArrayList<>();
        for (Path entry : visibleEntries(folder)) {
            if (TABLE.matcher(name(entry)).matches() && !Files.isDirectory(entry)) {
                files.add(entry);
                inFolders.add(entry);
            } else {
                others.add(Text.quoted(name(entry) + (Files.isDirectory(entry) ? "/" : "")));
            }
        }
        if (files.size() == before) {
            throw new RefusedFileException(
                    folder.toString(),
                    "empty-folder",
                    "The folder holds no .csv, .tsv, .psv, .tab, .txt, .dat, .gz, JSON, Parquet or .xlsx file"
                            + (others.isEmpty() ? "." : ", only " + Text.list(others) + "."),
                    "name the files, or the folder that holds them.");
        }
        if (!others.isEmpty()) {
            notes.add(Text.printable(folder.toString()) + ": left out, as subfolders or not named like a table: "
                    + Text.list(others));
        }
    }

    private static List<Path> visibleEntries(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            // Excel keeps a lock file that starts with ~$ beside an open file.
            return entries.filter(entry ->
                            !name(entry).startsWith(".") && !name(entry).startsWith("~$"))
                    .sorted(Comparator.comparing(InputFiles::withPaddedNumbers)
                            .thenComparing(Comparator.naturalOrder()))
                    .toList();
        } catch (IOException failure) {
            throw RefusedFileException.unreadable(folder, failure);
        }
    }

    private static String withPaddedNumbers(Path file) {
        return DIGITS.matcher(name(file))
                .replaceAll(digits -> "0".repeat(18 - digits.group().length()) + digits.group());
    }

    private static String name(Path file) {
        return String.valueOf(file.getFileName());
    }
}
