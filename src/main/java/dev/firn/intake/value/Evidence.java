package dev.firn.intake.value;

import dev.firn.intake.Occurrences;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.Text;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a file's values say about a convention with two readings, such as day first and month first. */
final class Evidence<T> {
    /** How many values must contradict each stray one before the strays count as bad rows. */
    private static final int CLEAR_MAJORITY = 3;

    final Occurrences onlyFirst = new Occurrences();
    final Occurrences onlySecond = new Occurrences();

    /** Values that fit both readings, and mean something else under each. */
    final Occurrences either = new Occurrences();

    private final String noun;
    private final int tooManyForOne;
    private final Interpretation<T> first;
    private final Interpretation<T> second;

    /** One way to read the values, with the option that declares it. */
    record Interpretation<T>(T convention, String description, String flag) {}

    /** One value is not trusted to decide for {@code tooManyForOne} that fit both readings: it may be the slip.
     * Trust grows with the cube of the values that agree, so a handful decide for any ordinary file. */
    Evidence(String noun, int tooManyForOne, Interpretation<T> first, Interpretation<T> second) {
        this.noun = noun;
        this.tooManyForOne = tooManyForOne;
        this.first = first;
        this.second = second;
    }

    /** Counts a cell by its value under each reading, which is null where it does not fit. */
    void add(long line, String text, @Nullable Object underFirst, @Nullable Object underSecond) {
        if (underFirst == null || underSecond == null) {
            (underFirst == null ? onlySecond : onlyFirst).add(line, text);
        } else if (!underFirst.equals(underSecond)) {
            either.add(line, text);
        }
    }

    /**
     * The file's convention, or null if no value depends on one. A few values in the other convention are bad rows,
     * but only if there is no value that they put in doubt.
     */
    @Nullable
    T decide(Path file, @Nullable T declared) {
        long most = Math.max(onlyFirst.count(), onlySecond.count());
        long fewest = Math.min(onlyFirst.count(), onlySecond.count());
        if (most == 0 && !either.any()) {
            return null;
        }
        if (declared != null) {
            refuseContradiction(file, declared);
            return declared;
        }
        if (most == 0) {
            throw unclear(
                    file,
                    either,
                    "Every " + noun + " fits both " + first.description + " and " + second.description + ", such as "
                            + either.first() + ".");
        }
        if (fewest > 0 && (either.any() || most < CLEAR_MAJORITY * fewest)) {
            throw unclear(
                    file,
                    onlyFirst.firstLine() > onlySecond.firstLine() ? onlyFirst : onlySecond,
                    "The " + noun + "s are mixed: " + onlyFirst.first() + " has " + first.description + ", but "
                            + onlySecond.first() + " has " + second.description + ".");
        }
        boolean isFirst = onlyFirst.count() == most;
        if (either.count() >= tooManyForOne * Math.pow((double) most, 3)) {
            Occurrences few = isFirst ? onlyFirst : onlySecond;
            throw unclear(
                    file,
                    few,
                    "Only " + Text.count(most, noun) + ", such as " + few.first() + ", would make "
                            + String.format(Locale.ROOT, "%,d", either.count()) + " like " + either.first() + " have "
                            + (isFirst ? first : second).description + ".");
        }
        return (isFirst ? first : second).convention;
    }

    /** One option covers all the files of a load, and must not turn a file of the other kind into wrong values. */
    private void refuseContradiction(Path file, T declared) {
        boolean isFirst = declared.equals(first.convention);
        Occurrences agreeing = isFirst ? onlyFirst : onlySecond;
        Occurrences opposed = isFirst ? onlySecond : onlyFirst;
        if (!agreeing.any() && opposed.count() > either.count() && either.any()) {
            Interpretation<T> stated = isFirst ? first : second;
            Interpretation<T> shown = isFirst ? second : first;
            throw new RefusedFileException(
                    file,
                    opposed.firstLine(),
                    "unclear-" + noun + "s",
                    "Most " + noun + "s have " + shown.description + ", such as " + opposed.first() + ", so "
                            + stated.flag + " would misread " + either.first() + ".",
                    "pass " + shown.flag + " for this file.");
        }
    }

    RefusedFileException unclear(Path file, Occurrences place, String cause) {
        return new RefusedFileException(
                file,
                place.firstLine(),
                "unclear-" + noun + "s",
                cause,
                "pass " + first.flag + " or " + second.flag + ". A value that does not fit it becomes a reject.");
    }
}
