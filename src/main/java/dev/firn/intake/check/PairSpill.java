package dev.firn.intake.check;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pairs of numbers, partitioned by the top bits of the first. Each full block moves to a temporary file. */
final class PairSpill implements Closeable {
    private static final int PARTITION_BITS = 8;
    private static final int BLOCK_NUMBERS = 4096;

    static final int PARTITIONS = 1 << PARTITION_BITS;

    private final long[][] open = new long[PARTITIONS][16];
    private final int[] filled = new int[PARTITIONS];
    private final List<List<Long>> blockOffsets = new ArrayList<>();
    private final ByteBuffer transfer =
            ByteBuffer.allocate(BLOCK_NUMBERS * Long.BYTES).order(ByteOrder.nativeOrder());
    private @Nullable FileChannel file;

    interface PairVisitor {
        void visit(long first, long second);
    }

    PairSpill() {
        for (int partition = 0; partition < PARTITIONS; partition++) {
            blockOffsets.add(new ArrayList<>());
        }
    }

    void add(long first, long second) throws IOException {
        int partition = (int) (first >>> (Long.SIZE - PARTITION_BITS));
        if (filled[partition] == BLOCK_NUMBERS) {
            spill(partition);
        } else if (filled[partition] == open[partition].length) {
            open[partition] = Arrays.copyOf(open[partition], 2 * filled[partition]);
        }
        open[partition][filled[partition]++] = first;
        open[partition][filled[partition]++] = second;
    }

    private void spill(int partition) throws IOException {
        FileChannel channel = channel();
        blockOffsets.get(partition).add(channel.position());
        transfer.clear().asLongBuffer().put(open[partition]);
        while (transfer.hasRemaining()) {
            channel.write(transfer);
        }
        filled[partition] = 0;
    }

    private FileChannel channel() throws IOException {
        if (file == null) {
            file = FileChannel.open(Files.createTempFile("firn-keys", null), READ, WRITE, DELETE_ON_CLOSE);
        }
        return file;
    }

    long size(int partition) {
        return ((long) blockOffsets.get(partition).size() * BLOCK_NUMBERS + filled[partition]) / 2;
    }

    /** Visits a partition's pairs in the order in which they were added. */
    void forEach(int partition, PairVisitor visitor) throws IOException {
        for (long offset : blockOffsets.get(partition)) {
            transfer.clear();
            while (transfer.hasRemaining()) {
                if (channel().read(transfer, offset + transfer.position()) < 0) {
                    throw new EOFException("a temporary file was cut short");
                }
            }
            for (transfer.flip(); transfer.hasRemaining(); ) {
                visitor.visit(transfer.getLong(), transfer.getLong());
            }
        }
        for (int index = 0; index < filled[partition]; index += 2) {
            visitor.visit(open[partition][index], open[partition][index + 1]);
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }
}
