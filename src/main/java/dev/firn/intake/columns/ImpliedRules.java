package dev.firn.intake.columns;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.FeedSchema;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.PersonalNames;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.Text;
import dev.firn.intake.format.FileRow;
import dev.firn.intake.value.Currencies;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a file's unread columns make necessary, whatever the options say: a currency to watch, and people to keep out. */
public final class ImpliedRules {
    private ImpliedRules() {}

    /**
     * The options, with a mapping for a column of currencies under any name. Where a profile reads the file, or a column
     * is left out, the unread columns that may describe a person are left out too.
     */
    public static ReadOptions add(FeedSchema feed, ReadOptions options, FileLayout layout, boolean hasProfile)
            throws IOException {
        Header header = new Header(feed, options, layout.names());
        List<Integer> unread = IntStream.range(0, layout.names().size())
                .filter(cell ->
                        header.isIgnored(cell) && !layout.names().get(cell).isEmpty())
                .boxed()
                .toList();
        if (unread.isEmpty()) {
            return options;
        }
        List<FileRow> sample = layout.sample(List.of());
        Map<String, String> mapping = new LinkedHashMap<>(options.rules().mapping());
        String currency = feed.nameOf(ColumnRole.CURRENCY);
        if (currency != null && header.cellsOf(currency).isEmpty()) {
            unread.stream()
                    .filter(cell -> Currencies.areCurrencies(values(sample, cell)))
                    .findFirst()
                    .ifPresent(cell -> mapping.put(layout.names().get(cell), currency));
        }
        if (hasProfile || !header.leftOut().isEmpty()) {
            unread.stream()
                    .filter(cell ->
                            PersonalNames.mayDescribePerson(layout.names().get(cell))
                                    || values(sample, cell).stream().anyMatch(text -> text.contains("@")))
                    .forEach(cell -> mapping.putIfAbsent(layout.names().get(cell), ColumnRules.LEAVE_OUT));
        }
        return options.withMapping(mapping);
    }

    static List<String> values(List<FileRow> sample, int cell) {
        return sample.stream()
                .map(row -> row.text(cell))
                .filter(text -> !Text.isAbsent(text))
                .toList();
    }
}
