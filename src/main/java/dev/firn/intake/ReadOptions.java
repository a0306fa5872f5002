package dev.firn.intake;

import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about the files. Whatever is null is decided from each file.
 *
 * @param header the names for a file that has none; otherwise empty
 * @param zone the zone of times that state no offset
 */
public record ReadOptions(
        ColumnRules rules,
        @Nullable Repeats repeats,
        List<String> header,
        @Nullable String sheet,
        @Nullable DateOrder dateOrder,
        @Nullable DecimalMark decimal,
        @Nullable Charset encoding,
        @Nullable ZoneId zone) {
    /** Nothing declared. */
    public static final ReadOptions DETECT =
            new ReadOptions(ColumnRules.NONE, null, List.of(), null, null, null, null, null);

    /** What rows that share an id are. */
    public enum Repeats {
        LINES,
        LAST_WINS
    }

    /** Which comes first in a date that ends with its year. */
    public enum DateOrder {
        DMY,
        MDY
    }

    /** The mark before a number's fraction. The other one may group thousands. */
    public enum DecimalMark {
        POINT,
        COMMA
    }

    public ReadOptions {
        header = List.copyOf(header);
        zone = zone == null ? null : zone.normalized();
    }

    public ZoneId zoneOrUtc() {
        return zone == null ? ZoneOffset.UTC : zone;
    }

    /** These options, with what they leave open taken from {@code weaker}. */
    public ReadOptions over(ReadOptions weaker) {
        return new ReadOptions(
                rules.over(weaker.rules),
                repeats == null ? weaker.repeats : repeats,
                header.isEmpty() ? weaker.header : header,
                sheet == null ? weaker.sheet : sheet,
                dateOrder == null ? weaker.dateOrder : dateOrder,
                decimal == null ? weaker.decimal : decimal,
                encoding == null ? weaker.encoding : encoding,
                zone == null ? weaker.zone : zone);
    }

    /** The command line's form of these options, quoted for a shell. */
    public List<String> flags() {
        List<String> flags = new ArrayList<>(rules.flags());
        if (repeats != null) {
            flags.add("--" + word(repeats));
        }
        settings().forEach((name, value) -> flags.add("--" + name + " " + Text.shellWord(value)));
        return flags;
    }

    /** The options that take one value, under the names that they have both as flags and in a profile. */
    public Map<String, String> settings() {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("columns", String.join(",", header));
        settings.put("sheet", Objects.toString(sheet, ""));
        settings.put("date-order", dateOrder == null ? "" : word(dateOrder));
        settings.put("decimal", decimal == null ? "" : word(decimal));
        settings.put("encoding", Objects.toString(encoding, ""));
        settings.put("timezone", ZoneOffset.UTC.equals(zone) ? "UTC" : Objects.toString(zone, ""));
        settings.values().removeIf(String::isEmpty);
        return settings;
    }

    /** A choice as the user writes it. */
    public static String word(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The names in a value of {@code --columns}. */
    public static List<String> names(@Nullable String columns) {
        return columns == null
                ? List.of()
                : Stream.of(columns.split(",", -1)).map(String::strip).toList();
    }

    public ReadOptions withRules(ColumnRules rules) {
        return new ReadOptions(rules, repeats, header, sheet, dateOrder, decimal, encoding, zone);
    }

    public ReadOptions withMapping(Map<String, String> mapping) {
        return withRules(new ColumnRules(mapping, rules.constants(), rules.words(), rules.filters()));
    }

    public ReadOptions withRepeats(@Nullable Repeats repeats) {
        return new ReadOptions(rules, repeats, header, sheet, dateOrder, decimal, encoding, zone);
    }

    public ReadOptions withoutSheet() {
        return new ReadOptions(rules, repeats, header, null, dateOrder, decimal, encoding, zone);
    }

    public ReadOptions withDateOrder(DateOrder dateOrder) {
        return new ReadOptions(rules, repeats, header, sheet, dateOrder, decimal, encoding, zone);
    }

    public ReadOptions withDecimal(DecimalMark decimal) {
        return new ReadOptions(rules, repeats, header, sheet, dateOrder, decimal, encoding, zone);
    }

    public ReadOptions withEncoding(Charset encoding) {
        return new ReadOptions(rules, repeats, header, sheet, dateOrder, decimal, encoding, zone);
    }

    public ReadOptions withZone(ZoneId zone) {
        return new ReadOptions(rules, repeats, header, sheet, dateOrder, decimal, encoding, zone);
    }
}
