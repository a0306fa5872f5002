package dev.firn.intake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Seeded properties. {@code -Dfirn.test.seeds=N} tries more files. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class IntakePropertiesTest {
    private static final int SEEDS = Integer.getInteger("firn.test.seeds", 300);
    private static final List<String> SPLINTERS = List.of(
            "\"",
            "\"\"",
            ",",
            ";",
            "\t",
            "\r",
            "\n",
            "\0",
            " ",
            "-",
            ".",
            "(",
            "e9",
            "T",
            ":",
            "99999999999",
            "\u00ff",
            "\u00c3",
            "\u00ef\u00bb\u00bf",
            "Total",
            "sep=",
            "NULL");

    @TempDir
    Path folder;

    @Test
    void anyTableInAnySupportedConventionReadsBackTheSame() {
        int asItIs = 0;
        int undeclared = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = random(seed);
            // Some files are longer than the reader's buffer, so that rows straddle its end.
            Export export = new Export(random, seed % 100 == 1 ? 1500 : 1 + random.nextInt(8));
            byte[] content = random.nextInt(5) == 0 ? Reading.gzip(export.bytes()) : export.bytes();

            Reading reading;
            try {
                reading = Reading.of(
                        folder,
                        content,
                        ReadOptions.DETECT
                                .withZone(export.declared.zoneOrUtc())
                                .withRepeats(export.declared.repeats()));
                undeclared++;
            } catch (RefusedFileException refusal) {
                assertThat(refusal.id()).as("%s%n%s", refusal, export).isIn("unclear-dates", "unclear-numbers");
                reading = Reading.of(folder, content, export.declared);
            }

            assertThat(reading.rows()).as("seed %d: %s", seed, export).isEqualTo(export.rows);
            assertThat(reading.lines()).as("seed %d: %s", seed, export).isEqualTo(export.lines);
            asItIs += reading.upload().converted() ? 0 : 1;
        }
        assertThat(asItIs).isBetween(SEEDS / 10, SEEDS / 2);
        assertThat(undeclared).isGreaterThan(SEEDS * 3 / 4);
    }

    @Test
    void aDamagedFileIsRefusedOrGivesWellFormedCsvWithEveryRowCounted() {
        int refused = 0;
        for (int seed = 0; seed < 3 * SEEDS; seed++) {
            Random random = random(seed);
            Export export = new Export(random, random.nextInt(6));
            byte[] content = random.nextInt(10) == 0 ? Reading.gzip(export.bytes()) : export.bytes();
            try {
                Reading reading = Reading.of(folder, damage(content, random), export.declared);

                assertThat(reading.rows()).as("seed %d", seed).hasSize((int)
                        reading.upload().rows());
                assertThat(reading.lines()).as("seed %d", seed).isSorted().doesNotHaveDuplicates();
            } catch (RefusedFileException refusal) {
                refused++;
            } catch (RuntimeException crash) {
                throw new AssertionError("seed " + seed, crash);
            }
        }
        assertThat(refused).isBetween(SEEDS / 10, 2 * SEEDS);
    }

    /** Neighbouring seeds would give nearly the same first choice. */
    private static Random random(int seed) {
        return new Random(new Random(seed).nextLong());
    }

    private static byte[] damage(byte[] content, Random random) {
        StringBuilder bytes = new StringBuilder(new String(content, ISO_8859_1));
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int at = random.nextInt(bytes.length() + 1);
            int end = Math.min(bytes.length(), at + random.nextInt(4));
            switch (random.nextInt(8)) {
                case 0 -> bytes.setLength(at);
                case 1 -> bytes.delete(at, end);
                case 2 -> bytes.insert(at, (char) random.nextInt(256));
                default -> bytes.replace(at, end, SPLINTERS.get(random.nextInt(SPLINTERS.size())));
            }
        }
        return bytes.toString().getBytes(ISO_8859_1);
    }
}
