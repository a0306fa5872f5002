package dev.firn.intake.check;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;

/**
 * Finds the rows that agree in some values, their identity, and differ in others.
 *
 * <p>A row is reduced to two hashes, which are spilled to disk in partitions and compared one partition at a time.
 */
final class Clashes implements Closeable {
    private static final long MIX = 0x9e3779b97f4a7c15L;
    private static final long LINE_MASK = 0xffff_ffffL;
    private static final long FOLLOWS = 1L << Integer.SIZE;
    private static final int ROWS_IN_MEMORY = 1 << 18;

    private final PairSpill spill = new PairSpill();

    // An open-addressed table of identities, each with its first row's entry, its rows, and whether they differ.
    private long[] identities = new long[0];
    private long[] firstEntries = new long[0];
    private int[] counts = new int[0];
    private boolean[] differing = new boolean[0];
    private int occupied;

    /** So many rows, with so many identities between them, clash. */
    record ClashCount(long rows, long identities, long firstLine) {}

    /** A row that {@code mayFollow} clashes only with rows after it. */
    void add(long identity, long rest, long line, boolean mayFollow) throws IOException {
        spill.add(
                mix(identity, 0),
                (mix(rest, 0) & ~LINE_MASK & ~FOLLOWS) | (line & LINE_MASK) | (mayFollow ? FOLLOWS : 0));
    }

    /** A hash that also covers this text. */
    static long hash(long before, String text) {
        long hash = before;
        for (int at = 0; at < text.length(); at++) {
            hash = mix(hash, text.charAt(at));
        }
        return mix(hash, ~(long) text.length());
    }

    private static long mix(long hash, long word) {
        long product = (hash ^ word) * MIX;
        return product ^ (product >>> 29);
    }

    Optional<ClashCount> count() throws IOException {
        long rows = 0;
        long keys = 0;
        long firstLine = Long.MAX_VALUE;
        for (int partition = 0; partition < PairSpill.PARTITIONS; partition++) {
            int rounds = (int) (1 + spill.size(partition) / ROWS_IN_MEMORY);
            for (int round = 0; round < rounds; round++) {
                group(partition, round, rounds);
                for (int slot = 0; slot < counts.length; slot++) {
                    if (differing[slot]) {
                        rows += counts[slot];
                        keys++;
                        firstLine = Math.min(firstLine, firstEntries[slot] & LINE_MASK);
                    }
                }
            }
        }
        return rows == 0 ? Optional.empty() : Optional.of(new ClashCount(rows, keys, firstLine));
    }

    private void group(int partition, int round, int rounds) throws IOException {
        int slots = 4 * Integer.highestOneBit((int) (spill.size(partition) / rounds) + 16);
        if (slots > counts.length) {
            identities = new long[slots];
            firstEntries = new long[slots];
            counts = new int[slots];
            differing = new boolean[slots];
        }
        Arrays.fill(counts, 0);
        Arrays.fill(differing, false);
        occupied = 0;
        spill.forEach(partition, (rowIdentity, entry) -> {
            if (rounds == 1 || Math.floorMod(rowIdentity >>> 32, rounds) == round) {
                insert(rowIdentity, entry);
            }
        });
    }

    private void insert(long rowIdentity, long entry) {
        int mask = counts.length - 1;
        int slot = (int) rowIdentity & mask;
        while (counts[slot] > 0 && identities[slot] != rowIdentity) {
            slot = (slot + 1) & mask;
        }
        if (counts[slot]++ > 0) {
            differing[slot] |= (entry & FOLLOWS) == 0 && ((firstEntries[slot] ^ entry) & ~LINE_MASK) != 0;
        } else if (++occupied == counts.length) {
            throw new IllegalStateException("the keys' hashes are not evenly spread");
        } else {
            identities[slot] = rowIdentity;
            firstEntries[slot] = entry;
        }
    }

    @Override
    public void close() throws IOException {
        spill.close();
    }
}
