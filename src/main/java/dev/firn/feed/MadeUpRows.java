package dev.firn.feed;

import dev.firn.intake.ReadOptions;
import dev.firn.intake.ReadOptions.DecimalMark;
import dev.firn.intake.Text;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Rows for a feed's sample and its test. They follow from its kinds, and hold no value of the user's. */
final class MadeUpRows {
    static final int SAMPLE_ROWS = 3;

    private final FeedDeclaration feed;

    /** The values of the key with one number, in the state with another. Key 0 is missing. */
    private record MadeUp(int key, int state, boolean isDeletion) {}

    MadeUpRows(FeedDeclaration feed) {
        this.feed = feed;
    }

    /** A file that loads with the feed's own options. */
    String sample(ReadOptions options, List<SampleColumn> inFile) {
        boolean hasHeader = options.header().isEmpty();
        List<Optional<DeclaredColumn>> columns = hasHeader
                ? feed.columns().stream().map(Optional::of).toList()
                : options.header().stream()
                        .map(header -> inFile.stream()
                                .filter(column -> column.header().equals(Text.tidy(header)))
                                .findFirst()
                                .map(SampleColumn::declared))
                        .toList();
        StringBuilder file = new StringBuilder();
        if (hasHeader) {
            file.append(feed.columns().stream().map(DeclaredColumn::name).collect(Collectors.joining(",", "", "\n")));
        }
        for (int key = 1; key <= SAMPLE_ROWS; key++) {
            MadeUp row = new MadeUp(key, key, false);
            file.append(columns.stream()
                    .map(cell -> cell.map(column -> {
                                String text = text(column, row);
                                return options.decimal() == DecimalMark.COMMA && text.contains(".")
                                        ? '"' + text.replace('.', ',') + '"'
                                        : text;
                            })
                            .orElse(""))
                    .collect(Collectors.joining(",", "", "\n")));
        }
        return file.toString();
    }

    /** With a version, the older row comes last and must still lose. Without one, the last row wins. */
    String test(String task) {
        MadeUp older = new MadeUp(1, 1, false);
        MadeUp newer = new MadeUp(1, 2, false);
        MadeUp second = new MadeUp(2, 3, false);
        List<MadeUp> given =
                new ArrayList<>(feed.version().isPresent() ? List.of(newer, older) : List.of(older, newer));
        boolean isAppend = feed.mode().isAppend();
        given.add(second);
        if (!isAppend) {
            given.add(new MadeUp(0, 4, false));
        }
        boolean deletes = feed.deleted().isPresent();
        if (deletes) {
            given.add(new MadeUp(2, 5, true));
        }
        Map<String, Object> model = new HashMap<>(TemplateModel.of(feed));
        model.put("task", task);
        model.put(
                "given",
                TemplateModel.items(
                        given,
                        row -> Map.of(
                                "cells",
                                feed.columns().stream()
                                        .map(column -> text(column, row))
                                        .map(text -> text.isEmpty() ? "NULL" : text)
                                        .collect(Collectors.joining(" | ")))));
        List<String> expected =
                new ArrayList<>(List.of(line(DeclaredColumn::name), line(column -> shown(column, newer))));
        if (isAppend) {
            expected.add(1, line(column -> shown(column, older)));
        }
        if (!deletes) {
            expected.add(line(column -> shown(column, second)));
        }
        model.put("expected", expected);
        model.put("header", feed.columns().stream().map(DeclaredColumn::name).collect(Collectors.joining(" | ")));

        return Templates.file("feed.sqltest", model);
    }

    private String line(Function<DeclaredColumn, String> cell) {
        return TemplateModel.stored(feed).stream().map(cell).collect(Collectors.joining(" | "));
    }

    private String shown(DeclaredColumn column, MadeUp row) {
        String text = text(column, row);
        return column.kind() == ColumnKind.DECIMAL
                ? new BigDecimal(text).setScale(column.scale()).toPlainString()
                : text;
    }

    private String text(DeclaredColumn column, MadeUp row) {
        if (feed.deleted().equals(Optional.of(column.name()))) {
            return feed.mode()
                    .deletionWord()
                    .map(word -> row.isDeletion() ? word : "not " + word)
                    .orElse(String.valueOf(row.isDeletion()));
        }
        int number = feed.key().contains(column.name()) ? row.key() : row.state();
        return number == 0 ? "" : value(column.kind(), number);
    }

    static String value(ColumnKind kind, int number) {
        return switch (kind) {
            case TEXT, CURRENCY -> "made up " + number;
            case WHOLE -> "90000" + number;
            case DECIMAL -> "90" + number + ".5";
            case MONEY -> "90" + number + ".25";
            case DATE -> "2001-02-0" + number;
            case TIMESTAMP -> "2001-02-0" + number + " 04:05:06";
            case BOOLEAN -> String.valueOf(number % 2 == 0);
            case VARIANT -> "70" + number;
        };
    }
}
