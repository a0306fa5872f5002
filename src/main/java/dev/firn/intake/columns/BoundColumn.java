package dev.firn.intake.columns;

import dev.firn.intake.ColumnRules;
import dev.firn.intake.FeedSchema.ColumnRole;
import dev.firn.intake.FeedSchema.FeedColumn;
import dev.firn.intake.FeedSchema.ValueKind;
import dev.firn.intake.Text;
import dev.firn.intake.format.FileRow;
import dev.firn.intake.value.Currencies;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A column of the feed, and where each row's value for it comes from.
 *
 * @param cells joined by a space; if there are none, the value is the constant
 * @param heading what the file calls it
 * @param words by the file's word in lower case, what to write in its place
 * @param currency the code or sign in the heading of a sum of money, or empty
 * @param terms the cells that are added to a sum of money, or taken from it
 */
public record BoundColumn(
        FeedColumn column,
        List<Integer> cells,
        String heading,
        String constant,
        Map<String, String> words,
        String currency,
        List<Term> terms) {

    /** A discount is taken off by its size, since exports write it with either sign. */
    public record Term(int cell, boolean isDiscount) {}

    static BoundColumn of(
            FeedColumn column, List<Integer> cells, List<Term> terms, List<String> names, ColumnRules rules) {
        String heading = cells.stream().map(names::get).collect(Collectors.joining("+"));
        Map<String, String> words = new TreeMap<>();
        rules.words()
                .getOrDefault(column.name(), Map.of())
                .forEach((from, to) -> words.put(Text.tidy(from).toLowerCase(Locale.ROOT), Text.tidy(to)));
        return new BoundColumn(
                column,
                cells,
                heading,
                cells.isEmpty() ? rules.constants().getOrDefault(column.name(), "") : "",
                words,
                column.kind() == ValueKind.MONEY ? Currencies.inHeader(heading) : "",
                terms);
    }

    BoundColumn withoutCurrency() {
        return new BoundColumn(column, cells, heading, constant, words, "", terms);
    }

    /** A column that the file lacks, and that the loader fills. */
    public static BoundColumn supplied(FeedColumn column) {
        return of(column, List.of(), List.of(), List.of(), ColumnRules.NONE);
    }

    public String name() {
        return column.name();
    }

    public ValueKind kind() {
        return column.kind();
    }

    public ColumnRole role() {
        return column.role();
    }

    /** Where the first column with this role stands among these, or -1. */
    public static int indexOf(List<BoundColumn> columns, ColumnRole role) {
        return columns.stream().map(BoundColumn::role).toList().indexOf(role);
    }

    /** Whether the value is one cell and nothing else. */
    public boolean isDirect() {
        return cells.size() == 1 && words.isEmpty() && terms.isEmpty();
    }

    /** The value as the file has it. */
    public String raw(FileRow row) {
        if (cells.size() == 1) {
            return row.raw(cells.get(0));
        }
        return cells.isEmpty()
                ? constant
                : cells.stream().map(row::text).collect(Collectors.joining(" ")).strip();
    }

    /** The value, tidied and with its word replaced. */
    public String text(FileRow row) {
        if (kind() == ValueKind.VARIANT) {
            // Tidying would change the strings in it.
            return raw(row).strip();
        }
        String text = cells.size() == 1 ? row.text(cells.get(0)) : Text.tidy(raw(row));
        return words.isEmpty() ? text : replacement(text).orElse(text);
    }

    /** That of the word itself, or else of the longest word with a star that fits it. */
    public Optional<String> replacement(String text) {
        return Optional.ofNullable(words.get(text.toLowerCase(Locale.ROOT)))
                .or(() -> words.keySet().stream()
                        .filter(word -> Text.fits(text, word))
                        .max(Comparator.comparingInt(String::length))
                        .map(words::get));
    }

    /** Whether the format itself calls the value a number. */
    public boolean isNumber(FileRow row) {
        return cells.size() == 1 && row.isNumber(cells.get(0));
    }
}
