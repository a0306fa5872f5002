package dev.firn.intake;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedKeysTest {
    private static final String HEADER = "order_id,ordered_at,amount,updated_at\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {",", ";"})
    void orderLinesAreCountedWhetherOrNotTheFileIsConverted(String separator) {
        String text = HEADER + """
                7,2026-03-01,1,
                100,2026-03-01,1,
                100.0,2026-03-01,2,
                0100,2026-03-01,2,NULL
                10,2026-03-01,1,2026-03-02
                10,2026-03-01,2,2026-03-02
                """;

        assertThat(Reading.of(folder, text.replace(",", separator)).notes())
                .anyMatch(note -> note.startsWith("5 rows share 2 order_id values, with different values and no"
                        + " updated_at to tell them apart (first on line 3)"));
    }

    @Test
    void exactRepeatsVersionsAndRejectsAreNotOrderLines() {
        Reading reading = Reading.of(folder, HEADER + """
                1,2026-03-01,5.0,
                1,2026-03-01,5.00,
                2,2026-03-01,5,2026-03-01
                2,2026-03-01,6,2026-03-02
                ,2026-03-01,5,
                ,2026-03-01,6,
                """);

        assertThat(reading.notes()).noneMatch(note -> note.contains("share"));
    }

    @Test
    void pairsComeBackFromTheDiskInOrder() throws IOException {
        List<Long> seen = new ArrayList<>();
        try (PairSpill spill = new PairSpill()) {
            for (long index = 0; index < 10_000; index++) {
                spill.add(index, 2 * index);
                spill.add(-1 - index, 0);
            }
            spill.forEach(0, (first, second) -> seen.add(second - first));

            assertThat(spill.size(0)).isEqualTo(10_000);
        }
        assertThat(seen).isEqualTo(LongStream.range(0, 10_000).boxed().toList());
    }
}
