package dev.firn.intake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firn.intake.ReadOptions.DateOrder;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.Table.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A file that has been read to its end, and that can be read in only one way. */
public final class CheckedFile {
    private final Table table;
    private final Progress progress;
    private final @Nullable DecimalMark mark;
    private final @Nullable DateOrder order;
    private final ZoneId zone;
    private final String currency;
    private final String contentHash;
    private final @Nullable Upload asItIs;

    CheckedFile(Table table, ReadOptions options, ContentHash hash, Progress progress) throws IOException {
        this.table = table;
        this.progress = progress;
        Source source = table.source;
        Survey survey = new Survey(table);
        try (SharedKeys sharedKeys = new SharedKeys(table.feed, table.fields)) {
            survey.run(progress, sharedKeys);
            mark = survey.conventions.decimalMark(options.decimal());
            order = survey.conventions.dateOrder(options.dateOrder());
            zone = options.zone();
            currency = survey.conventions.currency();
            if (survey.isClean()
                    && source.encoding().equals(UTF_8)
                    && mark != DecimalMark.COMMA
                    && zone.equals(ZoneOffset.UTC)) {
                List<String> notes = survey.findings.notes();
                sharedKeys.note().ifPresent(notes::add);
                asItIs = new Upload(path(), source.gzip(), false, positions(table.fields), survey.records(), notes);
            } else {
                asItIs = null;
            }
        }
        contentHash = hash.await();
        source.requireUnchanged();
    }

    public Path path() {
        return table.source.file();
    }

    /** The SHA-256 of the file's bytes. */
    public String contentHash() {
        return contentHash;
    }

    /**
     * The content hash, a colon, and a hash of how the file is read. An option counts only by its effect, so declaring
     * what the file shows anyway does not make it a new file.
     */
    public String fingerprint() {
        String columns = table.fields.stream()
                .map(field -> field.name() + "=" + field.cell())
                .sorted()
                .collect(Collectors.joining(","));
        String reading = columns + " " + table.source.encoding().name() + " " + mark + " " + order + " " + zone;
        return contentHash + ":" + ContentHash.of(reading).substring(0, 12);
    }

    /** Names the ignored columns and the absent ones. Files with the same header give the same notes. */
    public List<String> columnNotes() {
        return header().notes(table.layout.width());
    }

    Header header() {
        return table.layout.header();
    }

    String currency() {
        return currency;
    }

    /** Refuses the file if it has been written to since it was checked. */
    public void requireUnchanged() throws IOException {
        table.source.requireUnchanged();
    }

    /** The file itself if it is clean, or else its conversion, which is written to {@code target}. */
    public Upload prepare(Path target) throws IOException {
        if (asItIs != null) {
            return asItIs;
        }
        progress.start("Converting " + path().getFileName(), table.source.size());
        Converter converter = new Converter(table, mark, order, zone);
        long rows = converter.convert(target, progress);
        requireUnchanged();

        List<Field> written = new ArrayList<>();
        table.fields.forEach(field -> written.add(new Field(field.name(), field.kind(), written.size())));
        List<String> notes = new ArrayList<>(describeForm());
        notes.addAll(converter.findings.notes());
        try (SharedKeys sharedKeys = new SharedKeys(table.feed, written);
                RowScanner scanner = new RowScanner(target, Files.newInputStream(target), ',')) {
            Row row = scanner.row();
            while (scanner.next()) {
                if (row.line > 1 && row.isEmpty(written.size() + 1)) {
                    sharedKeys.add(row, Long.parseLong(row.raw(written.size())));
                }
            }
            sharedKeys.note().ifPresent(notes::add);
        }
        return new Upload(target, false, true, positions(written), rows, notes);
    }

    private static Map<String, Integer> positions(List<Field> fields) {
        Map<String, Integer> positions = new LinkedHashMap<>();
        fields.forEach(field -> positions.put(field.name(), field.cell() + 1));
        return positions;
    }

    private List<String> describeForm() {
        Layout layout = table.layout;
        List<String> form = new ArrayList<>();
        if (!table.source.encoding().equals(UTF_8)) {
            form.add(table.source.encoding().name() + " text");
        }
        if (layout.separator() != ',') {
            form.add((layout.separator() == '\t' ? "tabs" : "'" + layout.separator() + "'") + " between fields");
        }
        if (mark == DecimalMark.COMMA) {
            form.add("a decimal comma");
        }
        if (order != null) {
            form.add(order == DateOrder.DMY ? "the day first" : "the month first");
        }
        if (!zone.equals(ZoneOffset.UTC)) {
            form.add("times in " + zone);
        }
        if (!currency.isEmpty()) {
            form.add("amounts in " + currency);
        }
        List<String> notes = new ArrayList<>();
        if (!form.isEmpty()) {
            notes.add("read with " + String.join(", ", form));
        }
        if (layout.headerLine() > 1) {
            notes.add("skipped " + Text.count(layout.headerLine() - 1, "line") + " above the header");
        }
        return notes;
    }
}
