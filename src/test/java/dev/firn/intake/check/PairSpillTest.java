package dev.firn.intake.check;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PairSpillTest {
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
