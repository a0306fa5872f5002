package dev.firn.feed;

import dev.firn.intake.Text;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The columns that tell a sample's records apart, and why. */
record KeyChoice(List<SampleColumn> columns, String why) {
    private static final String LIKE_AN_ID = "(.*_)?(id|key|uuid|guid|code|number|no|ref|sku|line)";
    private static final int MOST_TRIED = 8;

    /** The user's own, which must be unique unless its rows are versions of one record. */
    static KeyChoice given(List<SampleColumn> columns, boolean mayRepeat) {
        for (SampleColumn column : columns) {
            if (column.cells().stream().allMatch(Text::isAbsent)) {
                throw Refusals.of(
                        "the key %s is empty in every row of the sample.".formatted(Text.quoted(column.header())),
                        "Name another with --key.");
            }
        }
        Optional<String> repeated = repeated(columns);
        if (repeated.isPresent() && !mayRepeat) {
            throw notUnique(columns, repeated.get());
        }
        return new KeyChoice(
                columns,
                repeated.isEmpty()
                        ? "given, and unique in the sample"
                        : "given; it repeats, and the newest row decides");
    }

    /**
     * Goes by names first, since in a small sample almost any column is unique by chance.
     *
     * @param candidates all but the version and the deletion flag
     */
    static KeyChoice propose(List<SampleColumn> candidates, String singular, boolean mayRepeat) {
        List<SampleColumn> ids = candidates.stream()
                .filter(column -> column.name().matches(LIKE_AN_ID)
                        && !column.cells().stream().allMatch(Text::isAbsent))
                .sorted(Comparator.comparing(column -> !isOwnId(column, singular)))
                .limit(MOST_TRIED)
                .toList();
        SampleColumn first = Stream.concat(
                        ids.stream(), candidates.stream().limit(1).filter(SampleColumn::isComplete))
                .filter(column -> column.kind() != ColumnKind.MONEY
                        && column.kind() != ColumnKind.DECIMAL
                        && column.kind() != ColumnKind.BOOLEAN)
                .findFirst()
                .orElseThrow(() -> Refusals.of(
                        "no column of the sample looks like its key.",
                        "Name it with --key; give several with commas between them."));
        Optional<String> repeated = repeated(List.of(first));
        if (repeated.isEmpty()) {
            return new KeyChoice(
                    List.of(first),
                    (ids.contains(first) ? "it is named like an id" : "it is the first column")
                            + ", and unique in the sample");
        }
        if (isOwnId(first, singular)) {
            if (mayRepeat) {
                return new KeyChoice(List.of(first), "it is named like the id; it repeats, and the newest row decides");
            }
            throw notUnique(List.of(first), repeated.get());
        }
        Optional<SampleColumn> alone = ids.stream()
                .filter(other -> other.isComplete() && repeated(List.of(other)).isEmpty())
                .findFirst();
        return alone.map(other -> new KeyChoice(
                        List.of(other), "it is the first column that is named like an id and is unique in the sample"))
                .or(() -> Stream.concat(
                                ids.stream(), candidates.stream().filter(other -> other.kind() == ColumnKind.DATE))
                        .filter(SampleColumn::isComplete)
                        .map(other -> List.of(first, other))
                        .filter(pair -> repeated(pair).isEmpty())
                        .findFirst()
                        .map(pair -> new KeyChoice(pair, "neither is unique in the sample, and together they are")))
                .orElseThrow(() -> notUnique(List.of(first), repeated.get()));
    }

    private static boolean isOwnId(SampleColumn column, String singular) {
        return column.name().equals("id") || column.name().equals(singular + "_id");
    }

    /** Rows without a key will be rejects, so they repeat nothing. */
    private static Optional<String> repeated(List<SampleColumn> columns) {
        Set<List<String>> seen = new HashSet<>();
        for (int row = 0; row < columns.get(0).cells().size(); row++) {
            int index = row;
            List<String> key =
                    columns.stream().map(column -> column.cells().get(index)).toList();
            if (key.stream().noneMatch(Text::isAbsent) && !seen.add(key)) {
                return Optional.of(key.stream().map(Text::quoted).collect(Collectors.joining(", ")));
            }
        }
        return Optional.empty();
    }

    private static RuntimeException notUnique(List<SampleColumn> columns, String value) {
        return Refusals.of(
                "the key %s is not unique in the sample: %s occurs twice, and only the last such row would be kept."
                        .formatted(
                                columns.stream()
                                        .map(column -> Text.quoted(column.header()))
                                        .collect(Collectors.joining(", ")),
                                value),
                "Name every column of the key with --key, or the column that says which row is newer with --version-column.");
    }
}
