package dev.firn.feed;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firn.feed.SourceModel.SourceFile;
import dev.firn.feed.SourceModel.SourceRow;
import dev.firn.warehouse.Warehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded files that reach a feed as a pipe brings them: in any batches, some late, some in parts, some retracted. */
final class RandomDeliveries {
    private static final int FILES = 8;
    private static final int IDS = 5;

    private final Warehouse warehouse;
    private final String feed;
    private final SourceSort sort;
    private final Random random;
    private final List<SourceFile> standing = new ArrayList<>();

    /** The feed has the columns id and size, then op unless it is of snapshots, then source_lsn if it has positions. */
    enum SourceSort {
        SNAPSHOTS,
        CHANGES,
        POSITIONED_CHANGES
    }

    RandomDeliveries(Warehouse warehouse, String feed, SourceSort sort, long seed) {
        this.warehouse = warehouse;
        this.feed = feed;
        this.sort = sort;
        random = new Random(seed);
    }

    /** Compares Silver and its history with the model after every merge and retraction. */
    void deliver() {
        List<SourceFile> files = new ArrayList<>(
                IntStream.rangeClosed(1, FILES).mapToObj(this::file).toList());
        files.add(FILES - 2, files.remove(random.nextInt(FILES - 3)));
        int inParts = random.nextInt(FILES);
        for (int index = 0; index < FILES; index++) {
            SourceFile file = files.get(index);
            int first = index == inParts ? file.rows().size() / 2 : 0;
            if (first > 0) {
                insert(file, 0, first);
                warehouse.run("call ops.merge_feeds()");
            }
            insert(file, first, file.rows().size());
            standing.add(file);
            if (index == FILES - 1 || random.nextBoolean()) {
                warehouse.run("call ops.merge_feeds()");
                compare();
            }
        }
        warehouse.run("call ops.retract(?, false)", name(standing.remove(random.nextInt(FILES))));
        compare();
    }

    private SourceFile file(int day) {
        boolean isSnapshot = sort == SourceSort.SNAPSHOTS;
        double share = random.nextInt(4) == 0 ? 0.1 : 0.75;
        int certain = random.nextInt(IDS);
        return new SourceFile(
                day,
                random.nextInt(5) == 0,
                IntStream.range(0, IDS)
                        .filter(id -> id == certain || random.nextDouble() < share)
                        .mapToObj(id -> new SourceRow(
                                isSnapshot ? id : random.nextInt(IDS - 2),
                                List.of("1", "1", "1", "2", SourceModel.UNREADABLE)
                                        .get(random.nextInt(5)),
                                random.nextInt(9),
                                !isSnapshot && random.nextInt(4) == 0))
                        .toList());
    }

    private String name(SourceFile file) {
        return "%s/%d%s.csv".formatted(feed, file.day(), file.isForced() ? ".force" : "");
    }

    private void insert(SourceFile file, int from, int to) {
        int width = 2 + List.of(SourceSort.values()).indexOf(sort);
        warehouse.execute("insert into bronze.%s (%s, source_file, arrived_at, source_record) values %s"
                .formatted(
                        feed,
                        String.join(
                                ", ", List.of("id", "size", "op", "source_lsn").subList(0, width)),
                        IntStream.range(from, to)
                                .mapToObj(index -> "('%s', '%s', '2026-01-0%d', %d)"
                                        .formatted(
                                                String.join(
                                                        "', '",
                                                        cells(file.rows().get(index))
                                                                .subList(0, width)),
                                                name(file),
                                                file.day(),
                                                index + 1))
                                .collect(joining(", "))));
    }

    private static List<String> cells(SourceRow row) {
        return List.of(
                String.valueOf(row.id()), row.size(), row.isDeletion() ? "D" : "U", String.valueOf(row.position()));
    }

    private void compare() {
        boolean hasPositions = sort == SourceSort.POSITIONED_CHANGES;
        SourceModel model = sort == SourceSort.SNAPSHOTS
                ? SourceModel.ofSnapshots(standing)
                : SourceModel.ofChanges(standing, hasPositions);
        assertThat(warehouse.texts("""
                select id || ' ' || size from silver.%1$s
                union all
                select id || ' ' || nvl(size::varchar, '') || ' ' || %2$s(valid_from) || '-' || nvl(%2$s(valid_to)::varchar, '')
                from silver.%1$s_history\
                """.formatted(feed, hasPositions ? "" : "day")))
                .as("%s after %s", feed, standing)
                .containsExactlyInAnyOrderElementsOf(model.rows());
    }
}
