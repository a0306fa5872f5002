package dev.firn.benchmark;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Writes a shop's orders, file after file: 84% new orders, 10% later updates, 5% exact duplicates and 1% deletions.
 * One new order in 10,000 has no price, so that there are rejects.
 */
final class OrderFiles {
    static final int CUSTOMERS = 100_000;

    /** Every order so far may be touched again. */
    static final long SCATTERED = Long.MAX_VALUE;

    /** Only the latest orders are touched again. */
    static final long RECENT = 20_000;

    private static final String HEADER =
            "order_id,customer_id,sku,ordered_at,channel,status,quantity,unit_price,updated_at,is_deleted\n";
    private static final int MOST_LINES = 4;
    private static final int DAYS = 730;
    private static final int SECONDS_A_DAY = 86_400;
    private static final long FIRST_DAY = LocalDate.of(2024, 1, 1).toEpochDay();
    private static final List<String> CHANNELS = List.of("web", "store", "app", "phone");
    private static final List<String> REGIONS = List.of("North", "East", "South", "West");

    private final SplittableRandom random = new SplittableRandom(1);
    private final double secondsBetweenOrders;
    private long orders;

    /** The first {@code rows} rows will span two years. */
    OrderFiles(long rows) {
        secondsBetweenOrders = (double) DAYS * SECONDS_A_DAY / (0.84 * rows);
    }

    static Path writeCustomers(Path file) throws IOException {
        try (Writer output = Files.newBufferedWriter(file)) {
            output.write("customer_id,customer_name,region\n");
            for (int customer = 0; customer < CUSTOMERS; customer++) {
                output.write(
                        "C" + customer + ",Shop " + customer + "," + REGIONS.get(customer % REGIONS.size()) + "\n");
            }
        }
        return file;
    }

    /** Writes the next rows, of which those that are not new fall on the last {@code reach} orders. */
    Path write(Path file, long rows, long reach) throws IOException {
        StringBuilder line = new StringBuilder();
        try (Writer output = Files.newBufferedWriter(file)) {
            output.write(HEADER);
            for (long row = 0; row < rows; row++) {
                int percent = orders == 0 ? 0 : random.nextInt(100);
                long id = percent < 84 ? ++orders : orders - random.nextLong(Math.min(orders, reach));
                line.setLength(0);
                if (percent < 89) {
                    appendOrder(line, id, 0, "paid", placedAt(id));
                } else if (percent < 99) {
                    appendOrder(line, id, 0, random.nextBoolean() ? "refunded" : "shipped", placedAt(orders + 1));
                } else {
                    appendDeletion(line, id);
                }
                output.append(line.append('\n'));
            }
        }
        return file;
    }

    /** Writes orders of one to four lines, with ids such as #1001. A repeated line would count, so none is repeated. */
    Path writeLines(Path file, long rows) throws IOException {
        StringBuilder line = new StringBuilder();
        try (Writer output = Files.newBufferedWriter(file)) {
            output.write(HEADER);
            long row = 0;
            while (row < rows) {
                int percent = orders == 0 ? 0 : random.nextInt(100);
                long id = percent < 89 ? ++orders : orders - random.nextLong(orders);
                String status = percent < 89 ? "paid" : random.nextBoolean() ? "refunded" : "shipped";
                long updatedAt = placedAt(percent < 89 ? id : orders + 1);
                int lines = percent < 99 ? 1 + random.nextInt(MOST_LINES) : 1;
                for (int item = 0; item < lines && row < rows; item++, row++) {
                    line.setLength(0);
                    line.append('#');
                    if (percent < 99) {
                        appendOrder(line, id, item, status, updatedAt);
                    } else {
                        appendDeletion(line, id);
                    }
                    output.append(line.append('\n'));
                }
            }
        }
        return file;
    }

    private void appendDeletion(StringBuilder line, long id) {
        appendTime(line.append(id).append(",,,,,,,,"), placedAt(orders + 1)).append(",true");
    }

    private long placedAt(long id) {
        return (long) (id * secondsBetweenOrders);
    }

    private void appendOrder(StringBuilder line, long id, int item, String status, long updatedAt) {
        SplittableRandom traits = new SplittableRandom(id);
        line.append(id).append(",C").append(traits.nextInt(CUSTOMERS));
        line.append(",SKU-").append((traits.nextInt(1000) + 37 * item) % 1000).append(',');
        appendTime(line, placedAt(id)).append(',');
        line.append(CHANNELS.get(traits.nextInt(CHANNELS.size()))).append(',');
        line.append(status)
                .append(',')
                .append(1 + (traits.nextInt(9) + item) % 9)
                .append(',');
        if (id % 10_000 != 0 || item > 0) {
            appendPair(line.append(1 + (traits.nextInt(200) + 37 * item) % 200).append('.'), traits.nextInt(100));
        }
        appendTime(line.append(','), updatedAt).append(',');
    }

    private static StringBuilder appendTime(StringBuilder line, long seconds) {
        line.append(LocalDate.ofEpochDay(FIRST_DAY + seconds / SECONDS_A_DAY));
        appendPair(line.append(' '), seconds / 3600 % 24);
        appendPair(line.append(':'), seconds / 60 % 60);
        return appendPair(line.append(':'), seconds % 60);
    }

    private static StringBuilder appendPair(StringBuilder line, long number) {
        return line.append(number / 10).append(number % 10);
    }
}
