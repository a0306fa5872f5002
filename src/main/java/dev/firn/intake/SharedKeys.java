package dev.firn.intake;

import dev.firn.intake.Table.Field;
import java.io.Closeable;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Counts the rows that share a key and a version but not their values. Only the last of them will count, which is
 * seldom what the user wants: it is the mark of a file of order lines.
 *
 * <p>A row is reduced to two hashes, which are spilled to disk in partitions and compared one partition at a time.
 */
final class SharedKeys implements Closeable {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long MIX = 0x9e3779b97f4a7c15L;
    private static final long LINE_MASK = 0xffff_ffffL;
    private static final int ROWS_IN_MEMORY = 1 << 18;

    private final Feed feed;
    private final Field[] identity;
    private final Field[] values;
    private final Field key;
    private final PairSpill spill = new PairSpill();

    // An open-addressed table of identities, each with its first row's entry, its rows, and whether they differ.
    private long[] identities = new long[0];
    private long[] firstEntries = new long[0];
    private int[] counts = new int[0];
    private boolean[] differing = new boolean[0];
    private int occupied;

    SharedKeys(Feed feed, List<Field> fields) {
        this.feed = feed;
        identity = fields.stream().filter(this::identifies).toArray(Field[]::new);
        values = fields.stream().filter(field -> !identifies(field)).toArray(Field[]::new);
        key = fields.stream()
                .filter(field -> field.name().equals(feed.key()))
                .findFirst()
                .orElseThrow();
    }

    private boolean identifies(Field field) {
        return field.name().equals(feed.key()) || field.name().equals(feed.version());
    }

    /** Takes a row of plain CSV. One without a readable key is a reject, and replaces nothing. */
    void add(Row row, long line) throws IOException {
        int cell = key.cell();
        boolean readable = key.kind() == Feed.Kind.TEXT
                ? !row.isEmpty(cell) && !row.is(cell, "null")
                : PlainForms.numberScale(row.bytes(), row.start(cell), row.end(cell)) != PlainForms.OTHER;
        if (readable) {
            spill.add(hash(row, identity), (hash(row, values) & ~LINE_MASK) | (line & LINE_MASK));
        }
    }

    private static long hash(Row row, Field[] fields) {
        byte[] bytes = row.bytes();
        long hash = 1;
        for (Field field : fields) {
            int start = row.start(field.cell());
            int end = row.is(field.cell(), "null") ? start : row.end(field.cell());
            if (field.kind() == Feed.Kind.WHOLE || field.kind() == Feed.Kind.MONEY) {
                end = withoutTrailingZeros(bytes, start, end);
                while (start + 1 < end && bytes[start] == '0') {
                    start++;
                }
            }
            for (; end - start >= Long.BYTES; start += Long.BYTES) {
                hash = mix(hash, (long) WORDS.get(bytes, start));
            }
            hash = mix(hash, (long) WORDS.get(bytes, start) & ((1L << (Byte.SIZE * (end - start))) - 1));
        }
        return mix(hash, 0);
    }

    /** So that 1001.0 is 1001. */
    private static int withoutTrailingZeros(byte[] bytes, int start, int end) {
        int kept = end;
        while (kept > start && bytes[kept - 1] == '0') {
            kept--;
        }
        for (int at = kept - 1; kept < end && at >= start; at--) {
            if (bytes[at] == '.') {
                return at == kept - 1 ? at : kept;
            }
        }
        return end;
    }

    private static long mix(long hash, long word) {
        long product = (hash ^ word) * MIX;
        return product ^ (product >>> 29);
    }

    /** The line for the summary, if there are such rows. */
    Optional<String> note() throws IOException {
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
        if (rows == 0) {
            return Optional.empty();
        }
        return Optional.of(Text.count(rows, "row") + " share " + Text.count(keys, feed.key() + " value")
                + ", with different values and no " + (feed.version() == null ? "version" : feed.version())
                + " to tell them apart (first on line " + firstLine + "). Only the last row of each is kept; if they"
                + " are lines of one order, add them up first");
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
            differing[slot] |= ((firstEntries[slot] ^ entry) & ~LINE_MASK) != 0;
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
