package dev.firn.intake;

import dev.firn.intake.ReadOptions.DateOrder;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.ReadOptions.Repeats;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.Charset;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.Normalizer;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;

/** A random table, written in a random one of the supported conventions. */
final class Export {
    /** What must be read back, as {@link Reading} shows it. */
    final List<String> rows = new ArrayList<>();

    final List<Long> lines = new ArrayList<>();

    /** The options that settle whatever this file leaves open. */
    final ReadOptions declared;

    private final Random random;
    private final StringBuilder text = new StringBuilder();
    private final boolean tidy;
    private final List<Integer> columnOrder = new ArrayList<>(List.of(0, 1, 2, 3, 4));
    private final String separator;
    private final List<String> lineEnds;
    private final String trailer;
    private final String encoding;
    private final DecimalFormat money;
    private final DateTimeFormatter times;

    Export(Random random, int size) {
        this.random = random;
        tidy = random.nextInt(4) == 0;
        separator = pick(",", ";", "\t", "|");
        lineEnds = pick(List.of("\n"), List.of("\r\n"), List.of("\r"), List.of("\n", "\r\n"));
        trailer = pick("", "", separator);
        encoding = pick("UTF-8", "UTF-16LE", "UTF-16BE", "windows-1252");
        DecimalMark mark = pick(DecimalMark.POINT, DecimalMark.COMMA);
        money = moneyFormat(mark);
        String date = pick(
                "uuuu-MM-dd", "dd/MM/uuuu", "M/d/uuuu", "d.M.uuuu", "M/d/uu", "d MMM uuuu", "MMMM d, uuuu", "uuuuMMdd");
        String clock = pick(
                " HH:mm:ss", "'T'HH:mm:ss.SSSXXX", " HH:mm:ss Z", date.equals("uuuuMMdd") ? "HHmmss" : " h:mm:ss a");
        ZoneId zone = ZoneId.of(pick("UTC", "UTC", "Asia/Kolkata", "America/Lima"));
        times = DateTimeFormatter.ofPattern(date + clock, Locale.US).withZone(zone);
        declared = ReadOptions.DETECT
                .withDecimal(mark)
                .withDateOrder(date.startsWith("M") ? DateOrder.MDY : DateOrder.DMY)
                .withZone(zone)
                .withRepeats(Repeats.LAST_WINS);
        Collections.shuffle(columnOrder, random);

        text.append(encoding.equals("UTF-8") ? pick("", "\ufeff") : encoding.startsWith("UTF") ? "\ufeff" : "");
        text.append(pick("", "sep=" + separator + "\n", "Orders, March\n\n"));
        writeRow(pick("order_id", "Order ID", "orderID"), pick("ordered_at", "ORDERED-AT"), "Amount", "sku", "remark");
        for (int row = 0; row < size; row++) {
            writeOrder();
        }
    }

    private DecimalFormat moneyFormat(DecimalMark mark) {
        DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(Locale.ROOT);
        symbols.setDecimalSeparator(mark == DecimalMark.POINT ? '.' : ',');
        symbols.setGroupingSeparator(pick(mark == DecimalMark.POINT ? ',' : '.', ' ', '\u00a0', '\''));
        return new DecimalFormat(
                pick("0.00", "#,##0.##", "$#,##0.00;($#,##0.00)", "#,##0.00 €", "0.00;0.00-", "0.#########E0"),
                symbols);
    }

    private void writeOrder() {
        long id = random.nextInt(1_000_000);
        LocalDateTime time = LocalDateTime.of(2020, 1, 1, 0, 0).plusSeconds(random.nextInt(200_000_000));
        BigDecimal amount = BigDecimal.valueOf(random.nextInt(200_000_000) - 20_000_000, 2)
                .setScale(random.nextBoolean() ? 2 : 0, RoundingMode.DOWN);
        String sku =
                pick("mug", "", "crème", "a,b;c|d\te", "5\" nail", "\"quoted\"", "two\nlines", "end\\", "#1", "=A1");
        text.append(pick("", "", "", "", lineEnds.get(0), separator.repeat(4) + lineEnds.get(0)));
        lines.add(text.toString().lines().count() + 1);
        rows.add(String.join(
                        "|",
                        Long.toString(id),
                        time.toString().replaceFirst("T00:00$", ""),
                        amount.stripTrailingZeros().toPlainString(),
                        sku)
                + currency());
        writeRow(
                Long.toString(id),
                times.format(time.toInstant(ZoneOffset.UTC)),
                money.format(amount),
                encoding.startsWith("UTF") ? pick(sku, Normalizer.normalize(sku, Normalizer.Form.NFD)) : sku,
                pick("", "rush, \"now\""));
    }

    private String currency() {
        return money.format(1).contains("$") ? "|USD" : money.format(1).contains("€") ? "|EUR" : "";
    }

    private void writeRow(String... cells) {
        text.append(columnOrder.stream().map(column -> field(cells[column])).collect(Collectors.joining(separator)))
                .append(trailer)
                .append(lineEnds.get(random.nextInt(lineEnds.size())));
    }

    private String field(String value) {
        boolean quoted =
                value.contains(separator) || value.contains("\"") || value.contains("\n") || random.nextInt(5) == 0;
        String padding = pick("", "", "", " ");
        return padding
                + (quoted ? '"' + value.replace("\"", "\"\"").replace("\n", lineEnds.get(0)) + '"' : value)
                + padding;
    }

    /** A tidy export always takes the first choice, so that clean files are among those tried. */
    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[tidy ? 0 : random.nextInt(choices.length)];
    }

    byte[] bytes() {
        return text.toString().getBytes(Charset.forName(encoding));
    }

    @Override
    public String toString() {
        return encoding + "\n" + text;
    }
}
