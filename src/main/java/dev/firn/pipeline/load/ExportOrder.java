package dev.firn.pipeline.load;

import dev.firn.intake.InputFiles;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Which of two exports without versions is the later, and so wins where they disagree. Files that the user names stay
 * in that order. A folder's go by what they show: their names, their last orders and when they were saved.
 */
final class ExportOrder {
    /** What browsers and file managers add to the name of a second copy. */
    private static final Pattern COPY =
            Pattern.compile("(?s)(.*?)(?: ?\\(([0-9]{1,6})\\))?((?:\\.[A-Za-z][A-Za-z0-9]*)*)");

    /** How DMS names a table's full load, and the changes that follow it but sort before it. */
    private static final Pattern FULL_LOAD_THEN_CHANGES =
            Pattern.compile("LOAD\\p{XDigit}{8}\\.[^/]*/[0-9]{8}-[0-9]+\\..*");

    private static final Pattern NUMBER = Pattern.compile("[0-9]+");

    /** Files that are saved closer together than this were copied or unpacked together. */
    private static final Duration APART = Duration.ofSeconds(2);

    private final InputFiles input;

    /**
     * A file, as far as its place is concerned.
     *
     * @param latest the time of its last order, or empty
     */
    record Export(Path path, String latest) {}

    ExportOrder(InputFiles input) {
        this.input = input;
    }

    /** Earliest first. Where nothing shows otherwise, they stay as they are. */
    List<Export> sorted(List<Export> exports) {
        List<Export> sorted = new ArrayList<>();
        for (Export export : exports) {
            int place = sorted.size();
            for (int index = place - 1; index >= 0; index--) {
                int order = compare(sorted.get(index), export);
                if (order < 0) {
                    break;
                }
                place = order > 0 ? index : place;
            }
            sorted.add(place, export);
        }
        return sorted;
    }

    /** Below zero if the first is shown to be the earlier, above zero if the later, and zero if neither. */
    int compare(Export first, Export second) {
        if (isFullLoadOf(first, second) || isFullLoadOf(second, first)) {
            return isFullLoadOf(first, second) ? -1 : 1;
        }
        int byOrders = first.latest.isEmpty() || second.latest.isEmpty()
                ? 0
                : Integer.signum(first.latest.compareTo(second.latest));
        long millis = first.path.toFile().lastModified() - second.path.toFile().lastModified();
        int bySaving = Math.abs(millis) < APART.toMillis() ? 0 : Long.signum(millis);
        int byCopy = byCopy(name(first), name(second));
        if (byCopy != 0) {
            // Also among named files, since a shell lists "export (1).csv" before "export.csv".
            return 2 * byCopy + 2 * bySaving + (bySaving == 0 ? 0 : byOrders);
        }
        if (!inOneFolder(first.path, second.path)) {
            int byArgument = Integer.signum(
                    input.files().indexOf(first.path) - input.files().indexOf(second.path));
            return byOrders == -byArgument && bySaving == -byArgument ? 0 : byArgument;
        }
        int byNumber = byNumber(name(first), name(second));
        return byNumber != 0 ? byNumber : byOrders + bySaving;
    }

    private static boolean isFullLoadOf(Export load, Export changes) {
        return FULL_LOAD_THEN_CHANGES.matcher(name(load) + "/" + name(changes)).matches();
    }

    private boolean inOneFolder(Path first, Path second) {
        return input.inFolders().containsAll(List.of(first, second))
                && first.resolveSibling("").equals(second.resolveSibling(""));
    }

    private static int byCopy(String first, String second) {
        Matcher one = COPY.matcher(first);
        Matcher other = COPY.matcher(second);
        return one.matches() && other.matches() && one.group(1).equals(other.group(1))
                ? Integer.compare(copyNumber(one), copyNumber(other))
                : 0;
    }

    private static int copyNumber(Matcher name) {
        return name.group(2) == null ? 0 : Integer.parseInt(name.group(2));
    }

    /** For names that differ in one number, as part2 and part10 do, or in a date that starts with its year. */
    private static int byNumber(String first, String second) {
        if (!NUMBER.matcher(first).replaceAll("0").equals(NUMBER.matcher(second).replaceAll("0"))) {
            return 0;
        }
        List<String> one =
                NUMBER.matcher(first).results().map(MatchResult::group).toList();
        List<String> other =
                NUMBER.matcher(second).results().map(MatchResult::group).toList();
        int[] differing = IntStream.range(0, one.size())
                .filter(index -> !one.get(index).equals(other.get(index)))
                .toArray();
        boolean counts = differing.length == 1
                || (differing.length > 1
                        && one.subList(0, differing[0] + 1).stream().anyMatch(number -> number.length() >= 4));
        return counts ? new BigInteger(one.get(differing[0])).compareTo(new BigInteger(other.get(differing[0]))) : 0;
    }

    private static String name(Export export) {
        return String.valueOf(export.path.getFileName());
    }
}
