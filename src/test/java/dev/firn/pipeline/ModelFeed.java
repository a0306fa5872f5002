package dev.firn.pipeline;

import dev.firn.pipeline.ModelRules.Version;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** One feed's files, and what Silver holds after replaying the merged ones row by row. */
final class ModelFeed<T> {
    private static final Comparator<LocalDateTime> AGE = Comparator.nullsFirst(Comparator.naturalOrder());

    private final BiFunction<List<Map<String, String>>, Integer, Version<T>> rules;
    private final Function<List<Arrival<T>>, Arrival<T>> decision;
    private final Map<String, String> waiting = new LinkedHashMap<>();
    private final Map<String, String> merged = new LinkedHashMap<>();

    /** The newest version of each key, deletions included, its file, and the rejects as file, line and reason. */
    record Silver<T>(Map<String, Version<T>> versions, Map<String, String> files, List<String> rejects) {}

    /** A valid version, and how it came. */
    record Arrival<T>(Version<T> version, String file, boolean isLines) {}

    /** Of a key's versions in order of arrival, the newest. */
    static <T> Arrival<T> newest(List<Arrival<T>> arrivals) {
        return byAge(arrivals).get(arrivals.size() - 1);
    }

    static <T> List<Arrival<T>> byAge(List<Arrival<T>> arrivals) {
        return arrivals.stream()
                .sorted(Comparator.comparing(arrival -> arrival.version().updatedAt(), AGE))
                .toList();
    }

    /** The rules are given a file's rows, and the index of the one to judge. The decision is given a key's versions. */
    ModelFeed(
            BiFunction<List<Map<String, String>>, Integer, Version<T>> rules,
            Function<List<Arrival<T>>, Arrival<T>> decision) {
        this.decision = decision;
        this.rules = rules;
    }

    void load(String path, String text) {
        waiting.put(path, text);
    }

    void merge() {
        merged.putAll(waiting);
        waiting.clear();
    }

    void retract(String path) {
        waiting.remove(path);
        merged.remove(path);
    }

    Silver<T> silver() {
        Silver<T> silver = new Silver<>(new HashMap<>(), new HashMap<>(), new ArrayList<>());
        Map<String, List<Arrival<T>>> byKey = new HashMap<>();
        merged.forEach((path, text) -> {
            List<String> lines = text.lines().toList();
            List<Map<String, String>> rows = lines.stream()
                    .skip(1)
                    .map(line -> cells(lines.get(0), line))
                    .toList();
            for (int index = 0; index < rows.size(); index++) {
                try {
                    Version<T> version = rules.apply(rows, index);
                    Arrival<T> arrival =
                            new Arrival<>(version, path, lines.get(0).contains("line_number"));
                    List<Arrival<T>> arrivals = byKey.computeIfAbsent(version.key(), key -> new ArrayList<>());
                    if (!arrival.isLines() || !arrivals.contains(arrival)) {
                        arrivals.add(arrival);
                    }
                } catch (ModelRules.Rejected rejected) {
                    silver.rejects().add(path + "|" + (index + 2) + "|" + rejected.getMessage());
                }
            }
        });
        byKey.forEach((key, arrivals) -> {
            Arrival<T> decided = decision.apply(arrivals);
            silver.versions().put(key, decided.version());
            silver.files().put(key, decided.file());
        });
        return silver;
    }

    private static Map<String, String> cells(String header, String line) {
        String[] names = header.split(",", -1);
        String[] values = line.split(",", -1);
        Map<String, String> cells = new HashMap<>();
        for (int index = 0; index < names.length; index++) {
            cells.put(names[index], values[index]);
        }
        return cells;
    }
}
