package dev.firn.intake.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.intake.Progress;
import dev.firn.intake.ReadOptions;
import dev.firn.intake.Reading;
import dev.firn.intake.RefusedFileException;
import dev.firn.intake.columns.FeedTable;
import dev.firn.intake.columns.FileLayout;
import dev.firn.intake.format.InputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The quick survey of a clean file either finds what the full one does, or leaves the file to it. */
class CleanSurveyTest {
    private static final String HEADER = "sku,order_id,ordered_at,quantity,amount,currency,is_deleted,note";

    /** As written in a file, between bars. */
    private static final List<String> ODD_CELLS =
            List.of(("|NULL|null|Nul|0|007|-5|1.0|1.5|1.50|1.500|1.234|\"1,234\"|1e3|+5|.5|5.|"
                            + "1.23457E+11|true|false|1|yes|FALSE|t|EUR|eur|USD|$5|2026-02-30|2026-01-02T03:04:05Z|2026-01-02 03:04:05.1234567|"
                            + "01/02/2026|46082|Total|total x|sum|order_id|paid.|a b| a|a |\"\"|\"a,b\"|\"a\"\"b\"|\"a\" |a\"b|\"a\nb\"|\"a|a,b|"
                            + "a\tb|a\rb|a\u007f|é|e\u0301|\u00a0a|\uffff|\uff41|#7|7")
                    .split(Pattern.quote("|"), -1));

    @TempDir
    Path folder;

    private int taken;

    @Test
    void anyOddCellInAnyColumnGivesTheSameSurveyOrNone() throws IOException {
        Random random = new Random(1);
        int files = 0;
        for (String odd : ODD_CELLS) {
            for (int column = 0; column < HEADER.split(",", -1).length; column++, files++) {
                boolean textIds = random.nextInt(3) == 0;
                List<String> lines = lines(textIds ? "#" : "", 30);
                // Under an id that an earlier row has, with which it may clash.
                String[] cells = lines.get(10).split(",", -1);
                cells[column] = odd;
                lines.addAll(20, Collections.nCopies(2, String.join(",", cells)));
                String end = random.nextBoolean() ? "\n" : "\r\n";
                compare((String.join(end, lines) + (random.nextBoolean() ? end : "")).getBytes(UTF_8), textIds);
            }
        }

        assertThat(taken).isBetween(files / 2, files - 50);
    }

    @Test
    void rowsAcrossBlocksAreTakenAndIrregularLinesAreNot() throws IOException {
        String text = String.join("\n", lines("", 20_000)) + "\n";
        compare(text.getBytes(UTF_8), false);
        compare(("\ufeff" + text.replace("\n", "\r\n")).getBytes(UTF_8), false);
        assertThat(taken).isEqualTo(2);

        String row = "A,1,2026-01-02,1,5,EUR,,";
        for (String last :
                List.of("\n", row + "\r\n", row + "\r", ",,,,,,,\n", HEADER, row + "x".repeat(300_000), "A,1\n")) {
            compare((text + last).getBytes(UTF_8), false);
        }
        compare((text + row + "café").getBytes(ISO_8859_1), false);
        assertThat(taken).isEqualTo(2);
    }

    @Test
    void aCurrencyInAHeadingOrASecondHeaderIsNotPassedOver() throws IOException {
        List<String> lines = lines("", 30);
        lines.set(0, HEADER.replace("amount", "amount (EUR)"));
        lines.addAll(List.of("A,1,,,,,true,", "A,2,2026-01-02,1,5,,,"));
        compare(String.join("\n", lines).getBytes(UTF_8), false);
        assertThat(taken).isZero();

        Path file = Files.writeString(
                folder.resolve("notes.csv"), "order_id,ordered_at,amount,Line 1\n#1,2026-01-02,5,a\n");
        FeedTable table = table(file, true);
        assertThat(table.isSurelyRecord("#2", "#2")).isTrue();
        assertThat(table.isSurelyRecord("Line 1", "Line 1")).isFalse();
    }

    private static FeedTable table(Path path, boolean textIds) throws IOException {
        InputFile file = InputFile.inspect(path, ReadOptions.DETECT, "orders");
        return new FeedTable(
                file,
                Reading.ORDERS,
                ReadOptions.DETECT,
                FileLayout.find(file, Reading.ORDERS, ReadOptions.DETECT),
                textIds);
    }

    private static List<String> lines(String idPrefix, int rows) {
        List<String> lines = new ArrayList<>(List.of(HEADER));
        IntStream.rangeClosed(1, rows)
                .mapToObj(id ->
                        "SKU-%d,%s%d,2026-01-02 03:04:05,2,%d.25,EUR,false,a note".formatted(id % 7, idPrefix, id, id))
                .forEach(lines::add);
        return lines;
    }

    private void compare(byte[] content, boolean textIds) throws IOException {
        FeedTable table;
        try {
            table = table(Files.write(folder.resolve("orders.csv"), content), textIds);
        } catch (RefusedFileException beforeAnySurvey) {
            return;
        }
        Optional<Survey> quick = Survey.ofClean(table, Progress.NONE);
        if (quick.isPresent()) {
            taken++;
            assertThat(quick.get())
                    .as(() -> new String(content, UTF_8))
                    .usingRecursiveComparison()
                    .ignoringFields("table", "rowsSeen")
                    .withEqualsForType(
                            (one, other) -> one.getMessage().equals(other.getMessage()), RefusedFileException.class)
                    .isEqualTo(Survey.ofAll(table, null, Progress.NONE));
        }
    }
}
