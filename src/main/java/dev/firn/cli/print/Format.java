package dev.firn.cli.print;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.json.JsonMapper;

/** The ways to print rows. A cell is null, a number, a boolean, a {@code java.time} value or text. */
public enum Format {
    TABLE,
    CSV,
    JSON;

    // https://owasp.org/www-community/attacks/CSV_Injection
    private static final Pattern FORMULA = Pattern.compile("(?![+-][0-9.,]+$)[=+\\-@\\t\\r]");

    public void print(PrintWriter out, List<String> columns, Iterable<? extends List<?>> rows) {
        switch (this) {
            case TABLE -> TextTable.print(out, columns, rows);
            case CSV -> printCsv(out, columns, rows);
            case JSON -> printJson(out, columns, rows);
        }
        out.flush();
    }

    /** Decimals keep their scale, and times are in ISO form with their seconds. */
    public static String text(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof LocalDateTime time) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
        }
        if (value instanceof OffsetDateTime time) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
        }
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        }
        return value.toString();
    }

    private static void printCsv(PrintWriter out, List<String> columns, Iterable<? extends List<?>> rows) {
        CsvWriter csv = CsvWriter.builder()
                .lineDelimiter(LineDelimiter.LF)
                .quoteStrategy(QuoteStrategies.EMPTY)
                .bufferSize(0)
                .build(out);
        csv.writeRecord(columns.stream().map(Format::csvCell).toList());
        for (List<?> row : rows) {
            csv.writeRecord(row.stream().map(Format::csvCell).toList());
        }
    }

    private static @Nullable String csvCell(@Nullable Object value) {
        if (value instanceof String text && FORMULA.matcher(text).lookingAt()) {
            return "'" + text;
        }
        return value == null ? null : text(value);
    }

    private static void printJson(PrintWriter out, List<String> columns, Iterable<? extends List<?>> rows) {
        List<String> keys = distinct(columns);
        List<Map<String, @Nullable Object>> objects = new ArrayList<>();
        for (List<?> row : rows) {
            Map<String, @Nullable Object> object = new LinkedHashMap<>();
            for (int index = 0; index < keys.size(); index++) {
                object.put(keys.get(index), row.get(index) instanceof Temporal time ? text(time) : row.get(index));
            }
            objects.add(object);
        }
        DefaultPrettyPrinter rowPerLine = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                        .withObjectEntrySpacing(Separators.Spacing.AFTER)
                        .withArrayEmptySeparator(""))
                .withArrayIndenter(new DefaultIndenter("  ", "\n"))
                .withObjectIndenter(DefaultPrettyPrinter.NopIndenter.instance());
        out.print(JsonMapper.shared()
                        .writer()
                        .with(rowPerLine)
                        .with(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                        .writeValueAsString(objects)
                + "\n");
    }

    /** A repeated key would hide a column from most JSON readers, so later ones are numbered. */
    private static List<String> distinct(List<String> labels) {
        Set<String> taken = new HashSet<>(labels);
        List<String> keys = new ArrayList<>();
        for (String label : labels) {
            String key = label;
            for (int number = 2; keys.contains(key); number++) {
                key = taken.add(label + "_" + number) ? label + "_" + number : label;
            }
            keys.add(key);
        }
        return keys;
    }
}
