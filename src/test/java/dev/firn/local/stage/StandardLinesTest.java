package dev.firn.local.stage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.local.api.Engine;
import dev.firn.local.api.Session;
import dev.firn.local.engine.LocalEngine;
import dev.firn.sql.parse.Parser;
import dev.firn.sql.tree.Create;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the quick ways of a COPY against the careful one. {@code -Dfirn.test.seeds=N} tries more files. */
class StandardLinesTest {
    private static final int SEEDS = Integer.getInteger("firn.test.seeds", 48);
    private static final String QUOTED = "field_optionally_enclosed_by = '\"' ";
    private static final List<String> FORMATS = List.of(
            QUOTED + "escape_unenclosed_field = none skip_header = 1 null_if = ()",
            QUOTED + "empty_field_as_null = false",
            QUOTED + "skip_header = 2 skip_blank_lines = true error_on_column_count_mismatch = false",
            QUOTED + "skip_byte_order_mark = false multi_line = false",
            "");

    /** No file holds this character, so all that it changes is which pass reads them. */
    private static final String CAREFULLY = " escape = '~'";

    private static final List<String> FIELDS =
            List.of("", "7", "7", "12", " ", " a ", "#", "é€😀", "\0", "'", "\"\"", "\"a,b\"", "\"\"\"\"", "\"\\ é\"");
    private static final List<String> SPLINTERS =
            List.of("\"", ",", "\n", "\n\n", "\r", "\r\n", "\\", "\\N", " ", "\u00ff", "\u00e2\u0082", "\"a\nb\"");

    @Test
    void aCopyGivesTheSameRowsNumbersAndErrorsByEitherWay(@TempDir Path state) throws IOException {
        int standard = 0;
        try (Engine engine = LocalEngine.open(state);
                Session session =
                        engine.connect(new Engine.Login("tester", null, "db", "public", "wh", true, null, Map.of()))) {
            session.run("create stage s");
            session.run("create table t (n int, a varchar, b varchar)");
            Path stage = Objects.requireNonNull(
                            session.run("put file:///unused @s").transfer())
                    .folder();
            for (int seed = 0; seed < SEEDS; seed++) {
                Random random = new Random(new Random(seed).nextLong());
                String format = FORMATS.get(seed % FORMATS.size());
                int fields = 1 + random.nextInt(3);
                // Two files are longer than a block, so that lines straddle its end.
                byte[] content = file(random, fields, seed < 2 ? 70_000 / fields : 3 + random.nextInt(4), seed >= 2);
                Files.write(stage.resolve("f[" + seed + "].gz"), content);
                standard += isStandard(content, format) ? 1 : 0;

                String source = List.of(
                                "(a, b) from @s",
                                "(a) from @s",
                                "(n, a) from (select $1, $" + fields + " from @s)",
                                "(a, b) from (select $1, $2 from @s)",
                                "(n, a, b) from (select metadata$file_row_number, $1, $" + fields + " from @s)")
                        .get(seed < 2 ? 2 + 2 * seed : random.nextInt(5));
                String copy = "copy into t " + source + " files = ('f[" + seed
                        + "].gz') force = true on_error = continue file_format = (type = csv " + format;
                assertThat(outcome(session, copy + ")"))
                        .as("seed %d", seed)
                        .isEqualTo(outcome(session, copy + CAREFULLY + ")"));
            }
        }
        assertThat(standard).isBetween(SEEDS / 4, SEEDS * 3 / 4);
    }

    private static List<Object> outcome(Session session, String copy) {
        session.run("begin");
        List<Object> outcome = new ArrayList<>(session.run(copy).rows());
        outcome.addAll(session.run("select n, a, b from t order by n, a, b").rows());
        session.run("rollback");
        return outcome;
    }

    private static boolean isStandard(byte[] content, String options) throws IOException {
        StagedFormat format = StagedFormat.of(((Create) Parser.statement("create file format f " + options)).options());
        return StandardLines.suits(format) && new StandardLines(format).read(new ByteArrayInputStream(content), null);
    }

    private static byte[] file(Random random, int fields, int lines, boolean mayBeDamaged) {
        String end = random.nextBoolean() ? "\n" : "\r\n";
        String text = IntStream.range(0, lines)
                .mapToObj(line -> random.ints(fields, fields == 1 ? 1 : 0, FIELDS.size())
                        .mapToObj(FIELDS::get)
                        .collect(Collectors.joining(",")))
                .collect(Collectors.joining(
                        end, random.nextInt(4) == 0 ? "\uFEFF" : "", random.nextBoolean() ? end : ""));
        StringBuilder bytes = new StringBuilder(new String(text.getBytes(UTF_8), ISO_8859_1));
        if (mayBeDamaged && random.nextInt(3) == 0) {
            bytes.insert(random.nextInt(bytes.length() + 1), SPLINTERS.get(random.nextInt(SPLINTERS.size())));
        }
        return bytes.toString().getBytes(ISO_8859_1);
    }
}
