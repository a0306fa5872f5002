package dev.firn.intake;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What a file's values say about a convention with two readings, such as day first and month first. */
final class Evidence<T> {
    /** How many values must contradict each stray one before the strays count as bad rows. */
    private static final int CLEAR_MAJORITY = 3;

    final Tally onlyFirst = new Tally();
    final Tally onlySecond = new Tally();

    /** Values that fit both readings, and mean something else under each. */
    final Tally either = new Tally();

    private final String noun;
    private final Reading<T> first;
    private final Reading<T> second;

    /** One way to read the values, with the option that declares it. */
    record Reading<T>(T convention, String description, String flag) {}

    Evidence(String noun, Reading<T> first, Reading<T> second) {
        this.noun = noun;
        this.first = first;
        this.second = second;
    }

    /** Counts a cell by its value under each reading, which is null where it does not fit. */
    void add(Row row, int cell, @Nullable Object underFirst, @Nullable Object underSecond) {
        if (underFirst == null || underSecond == null) {
            (underFirst == null ? onlySecond : onlyFirst).add(row, cell);
        } else if (!underFirst.equals(underSecond)) {
            either.add(row, cell);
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
        return (onlyFirst.count() == most ? first : second).convention;
    }

    /** One option covers all the files of a load, and must not turn a file of the other kind into wrong values. */
    private void refuseContradiction(Path file, T declared) {
        boolean isFirst = declared.equals(first.convention);
        Tally agreeing = isFirst ? onlyFirst : onlySecond;
        Tally opposed = isFirst ? onlySecond : onlyFirst;
        if (!agreeing.any() && opposed.count() > either.count() && either.any()) {
            Reading<T> stated = isFirst ? first : second;
            Reading<T> shown = isFirst ? second : first;
            throw new RefusedFileException(
                    file,
                    opposed.firstLine(),
                    "unclear-" + noun + "s",
                    "Most " + noun + "s have " + shown.description + ", such as " + opposed.first() + ", so "
                            + stated.flag + " would misread " + either.first() + ".",
                    "pass " + shown.flag + " for this file.");
        }
    }

    RefusedFileException unclear(Path file, Tally place, String cause) {
        return new RefusedFileException(
                file,
                place.firstLine(),
                "unclear-" + noun + "s",
                cause,
                "pass " + first.flag + " or " + second.flag + ". A value that does not fit it becomes a reject.");
    }
}
