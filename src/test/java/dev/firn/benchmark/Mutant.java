package dev.firn.benchmark;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One edit to one file of the shipped project.
 *
 * @param name says which, in words that survive edits elsewhere in the file
 * @param text the whole file, edited
 */
record Mutant(String kind, String name, Path file, String text) {
    private static final String SQL = ".*\\.sql";

    /** A kind, the files that it applies to, and a pattern with its replacement. */
    private static final List<List<String>> OPERATORS = List.of(
            List.of("comparison", SQL, "(?<=(?:where|when|and|or|on|having|qualify) [\\w.$]{1,40} )=(?= )", "<>"),
            List.of("comparison", SQL, " <= ", " < "),
            List.of("comparison", SQL, " >= ", " > "),
            List.of("comparison", SQL, " < ", " <= "),
            List.of("comparison", SQL, " > ", " >= "),
            List.of("comparison", SQL, " <> ", " = "),
            List.of("comparison", SQL, " is distinct from ", " <> "),
            List.of("comparison", SQL, " is not distinct from ", " = "),
            List.of("comparison", SQL, " is not null", " is null"),
            List.of("join", SQL, "(left|full outer) join", "inner join"),
            List.of("join", SQL, "inner join", "left join"),
            List.of(
                    "literal",
                    SQL,
                    "'(PAID|REFUNDED|INSERT|DELETE|UPDATE|NULL|true|yes|no|orders|customers)'",
                    "'OTHER'"),
            List.of("literal", SQL, "(?<=, |[=<>+] )([012])(?=[,)\\s;])", "3"),
            List.of("cast", SQL, "(?<=::number\\(\\d\\d, )2", "0"),
            List.of("cast", SQL, "(?<=try_to_number\\(.{1,50}, \\d\\d, )(2|12)", "1"),
            List.of("cast", SQL, "::number\\(1[08], 0\\)", "::number(2, 0)"),
            List.of(
                    "cast",
                    SQL,
                    "to_date\\(ordered_at\\)",
                    "to_date(convert_timezone('UTC', 'America/New_York', ordered_at))"),
            List.of("sort order", SQL, " desc\\b", " asc"),
            List.of("sort order", SQL, "nulls last", "nulls first"),
            List.of("sort order", SQL, "order by source_row", "order by source_row desc"),
            List.of("assignment", SQL, "^ +\\w+ = (winners|newest|changed)\\.\\w+,$", ""),
            List.of("assignment", SQL, "^ +or kept\\.\\w+ is distinct from .*$", ""),
            List.of("schedule", SQL, "^ +or system\\$stream_has_data.*$", ""),
            List.of("schedule", SQL, "'\\$\\{(target_lag|schedule|marts_schedule)}'", "'45 MINUTES'"),
            List.of("schedule", ".*common.toml", "(?<=^(?:schedule|target_lag) = \")[0-9]+", "30"),
            List.of("schedule", ".*common.toml", "0 5 \\* \\* \\*", "0 5 1 * *"),
            List.of("schedule", ".*common.toml", "\"started\"", "\"suspended\""),
            List.of("grant", SQL, "^grant .*;$", ""),
            List.of("grant", SQL, "(?<=^grant .{1,90})\\$\\{operator_role}", "\\${reader_role}"));

    /** Up to so many of each kind, chosen by the seed and each mutant's own name. */
    static List<Mutant> draw(Path project, long seed, int ofEachKind) throws IOException {
        Map<String, List<Mutant>> byKind = new TreeMap<>();
        for (Path file : files(project)) {
            String text = Files.readString(file);
            for (List<String> operator : OPERATORS) {
                Matcher places = Pattern.compile(operator.get(2), Pattern.MULTILINE)
                        .matcher(file.toString().matches(operator.get(1)) ? text : "");
                for (MatchResult place : places.results().toList()) {
                    int lineStart = text.lastIndexOf('\n', place.start() - 1) + 1;
                    String before = text.substring(lineStart, place.start());
                    if (!before.contains("--")
                            && before.chars().filter(mark -> mark == '\'').count() % 2 == 0) {
                        List<Mutant> ofKind = byKind.computeIfAbsent(operator.get(0), kind -> new ArrayList<>());
                        ofKind.add(at(operator, file, text, place, lineStart, ofKind));
                    }
                }
            }
        }
        Comparator<Mutant> shuffled = Comparator.comparing(
                mutant -> UUID.nameUUIDFromBytes((seed + mutant.name).getBytes(StandardCharsets.UTF_8)));
        return byKind.values().stream()
                .flatMap(all -> all.stream().sorted(shuffled).limit(ofEachKind))
                .toList();
    }

    private static Mutant at(
            List<String> operator, Path file, String text, MatchResult place, int lineStart, List<Mutant> earlier) {
        String replacement = operator.get(3).replace("\\$", "$");
        String line =
                text.substring(lineStart, place.start()) + "[" + place.group().strip() + " => " + replacement.strip()
                        + "]" + text.substring(place.end(), text.indexOf('\n', place.end()));
        String name = file.getFileName() + ": " + line.strip();
        long twins =
                earlier.stream().filter(other -> other.name.startsWith(name)).count();
        return new Mutant(
                operator.get(0),
                twins == 0 ? name : name + " #" + (twins + 1),
                file,
                text.substring(0, place.start()) + replacement + text.substring(place.end()));
    }

    /** Each is a part of a file's name, a pattern and its replacement everywhere in that file. */
    static List<Mutant> harmless(Path project) throws IOException {
        List<Mutant> rewrites = new ArrayList<>();
        for (List<String> rewrite : List.of(
                List.of("R__400", "\\A", "-- A remark.\n"),
                List.of(
                        "R__400",
                        "iff\\((status_class = '\\w+'), (amount - \\w+), 0\\)",
                        "case when $1 then $2 else 0 end"),
                List.of("R__400", "group by order_date, channel", "group by channel, order_date"),
                List.of("R__400", "to_date\\(ordered_at\\)", "ordered_at::date"),
                List.of("R__410", "count\\(\\*\\)", "count(1)"),
                List.of("R__410", "\\b(select|from|group by)\\b", "  $1"),
                List.of("R__410", "from silver.orders", "from (select * from silver.orders) as orders"),
                List.of("R__420", "\\bmovements\\b", "moves"),
                List.of("R__420", "left join", "left outer join"),
                List.of("R__430", "coalesce\\(sum\\(quantity\\), 0\\)", "zeroifnull(sum(quantity))"),
                List.of("R__440", "\\bexport_rows\\b", "lines_out"),
                List.of("R__300", "\\bwinners\\b", "won"),
                List.of("R__310", "where reject_reason is null", "where not (reject_reason is not null)"),
                List.of("R__200", "when amount <= 0", "when not amount > 0"),
                List.of("R__180", "stated_id >= 0", "0 <= stated_id"),
                List.of("R__120", "in \\('true', '1', 'yes'\\)", "in ('yes', 'true', '1')"),
                List.of("R__510", "expected_rows <> actual_rows", "actual_rows != expected_rows"),
                List.of("R__520", "\\bsides\\b", "both_sides"),
                List.of("R__320", "( +or system.*_stream..\n)( +or system.*_stream..\n)", "$2$1"),
                List.of("R__900", "grant read, write on (.*)", "grant read on $1\ngrant write on $1"),
                List.of("common.toml", "\"10 MINUTES\"", "\"600 SECONDS\""))) {
            Path file = files(project).stream()
                    .filter(path -> path.getFileName().toString().startsWith(rewrite.get(0)))
                    .findFirst()
                    .orElseThrow();
            String text = Files.readString(file);
            String edited = text.replaceAll(rewrite.get(1), rewrite.get(2));
            if (edited.equals(text)) {
                throw new IllegalStateException("The rewrite " + rewrite + " no longer fits its file");
            }
            rewrites.add(new Mutant(
                    "harmless",
                    file.getFileName() + ": " + rewrite.get(2).strip().replace('\n', ' '),
                    file,
                    edited));
        }
        return rewrites;
    }

    private static List<Path> files(Path project) throws IOException {
        try (Stream<Path> paths = Files.walk(project.resolve("migrations/repeatable"))) {
            return Stream.concat(
                            paths.filter(path -> path.toString().endsWith(".sql"))
                                    .sorted(),
                            Stream.of(project.resolve("env/common.toml")))
                    .toList();
        }
    }

    /** A written file is taken over by hand, so that the gate has to notice what the edit does, and not merely that there is one. */
    void apply() throws IOException {
        Files.writeString(file, text.replaceFirst("(?m)^-- Written by firn new sql.*\n", ""));
    }
}
