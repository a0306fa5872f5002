package dev.firn.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random loads, retractions and runs, against {@link Model}. {@code -Dfirn.test.seeds=100} tries more of them. */
class PipelinePropertyTest extends OnWorkbench {
    private static final int RUNS = 6;

    private final Model model = new Model();
    private final List<String> standing = new ArrayList<>();

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("firn.test.seeds", 2));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyTableEqualsTheModelAfterEveryRun(long seed) {
        bench.set("currency", ModelRules.CURRENCY);
        bench.ok("migrate");
        Random random = new Random(seed);
        RandomFiles files = new RandomFiles(random.nextLong());
        Set<String> alwaysEmpty = new HashSet<>(model.tables().keySet());
        load("customers", model.customers, files.customers() + "A,Shop,,\n,No id,,\n");
        for (int run = 1; run <= RUNS; run++) {
            for (int steps = 1 + random.nextInt(3); steps > 0; steps--) {
                if (random.nextInt(3) == 0) {
                    load("customers", model.customers, files.customers());
                }
                load("orders", model.orders, random.nextBoolean() ? files.orders() : files.lines());
            }
            if (run % 2 == 0) {
                String file = standing.remove(random.nextInt(standing.size()));
                bench.corrections().retract(file, false);
                model.retract(file);
            }
            if (random.nextInt(5) == 0) {
                bench.corrections().reprocess(false);
                model.reprocess();
            }
            bench.run();
            model.run();

            String place = "seed %d, run %d: ".formatted(seed, run);
            model.tables().forEach((query, rows) -> {
                assertThat(bench.rows(query)).as(place + query).containsExactlyInAnyOrderElementsOf(rows);
                if (!rows.isEmpty()) {
                    alwaysEmpty.remove(query);
                }
            });
        }
        assertThat(alwaysEmpty).as("tables that seed %d never filled", seed).isEmpty();
        // These files disagree on purpose, as no load would let them.
        assertThat(bench.failedChecks()).isSubsetOf("ops.check_piped_orders", "ops.check_shops");
    }

    private void load(String feed, ModelFeed<?> modelled, String text) {
        // Names that fall as time goes on, so that sorting by the user's name would pick the wrong winner.
        String path = bench.land(feed, (999 - standing.size()) + ".csv", text);
        modelled.load(path, text);
        standing.add(path);
    }
}
