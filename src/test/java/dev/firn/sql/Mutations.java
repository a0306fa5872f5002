package dev.firn.sql;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Damages valid statements at random: the seeds are this project's own SQL test files. */
public final class Mutations {
    private final Random random;
    private final List<List<String>> seeds = new ArrayList<>();
    private final List<String> vocabulary =
            new ArrayList<>(List.of("'", "\"", "$$", "/*", "?", ":", "@", "\\", "1e999999", "\u0000", "é"));

    public Mutations(long seed, List<String> statements) {
        this.random = new Random(seed);
        statements.forEach(
                sql -> seeds.add(Lexer.tokens(sql).stream().map(Token::text).toList()));
        seeds.forEach(vocabulary::addAll);
    }

    /** The statements of the test files under a folder of src/test/resources/sql. */
    public static List<String> statementsUnder(String folder) throws IOException {
        List<String> statements = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("src/test/resources/sql", folder))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                Matcher record = Pattern.compile("(?ms)^(?:statement|query|show)[^\\n]*\\n(.*?)(?=\\n----|\\n\\n|\\z)")
                        .matcher(Files.readString(file));
                while (record.find()) {
                    Script.split(record.group(1)).forEach(piece -> statements.add(piece.text()));
                }
            }
        }
        return statements;
    }

    /** Valid queries and DML that together use all of the grammar. */
    public static List<String> grammar() throws IOException {
        return Script.split(Files.readString(Path.of("src/test/resources/grammar/queries.sql"))).stream()
                .map(Script.Piece::text)
                .toList();
    }

    public String next() {
        List<String> tokens = new ArrayList<>(seeds.get(random.nextInt(seeds.size())));
        for (int edits = 1 + random.nextInt(2); edits > 0 && !tokens.isEmpty(); edits--) {
            int at = random.nextInt(tokens.size());
            String other = vocabulary.get(random.nextInt(vocabulary.size()));
            switch (random.nextInt(6)) {
                case 0 -> tokens.remove(at);
                case 1 -> tokens.add(at, other);
                case 2 -> Collections.swap(tokens, at, random.nextInt(tokens.size()));
                case 3 -> tokens.subList(at, tokens.size()).clear();
                case 4 -> tokens.set(at, tokens.get(random.nextInt(tokens.size())));
                default -> tokens.set(at, other);
            }
        }
        return String.join(" ", tokens);
    }
}
