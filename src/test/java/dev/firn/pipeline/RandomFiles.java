package dev.firn.pipeline;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Small files over few ids and fewer versions, so that ties, redeliveries and late rows are common. */
final class RandomFiles {
    private static final String HEADER = "order_id,order_ref,customer_id,sku,ordered_at,order_date,channel,status,"
            + "quantity,unit_price,amount,updated_at,is_deleted,currency,order_total,refunded_amount,shop";

    private final Random random;
    private final List<String> delivered = new ArrayList<>();

    RandomFiles(long seed) {
        random = new Random(seed);
    }

    String orders() {
        StringBuilder file = new StringBuilder(HEADER + "\n");
        for (int count = 5 + random.nextInt(25); count > 0; count--) {
            boolean isRedelivery = !delivered.isEmpty() && random.nextInt(6) == 0;
            delivered.add(isRedelivery ? delivered.get(random.nextInt(delivered.size())) : order());
            file.append(delivered.get(delivered.size() - 1)).append('\n');
        }
        return file.toString();
    }

    /** Orders of several lines, shuffled. Some give their own columns once, and some have two versions. */
    String lines() {
        List<String> rows = new ArrayList<>();
        for (int orders = 4 + random.nextInt(8); orders > 0; orders--) {
            String id = id();
            String version = version();
            String total = pick("", "", "99.90");
            boolean isSparse = random.nextBoolean();
            for (int line = 1 + random.nextInt(4); line > 0; line--) {
                String row = isSparse && line > 1
                        ? String.join(",", id, "", pick("TENT", "ROPE", ""), ",,,", goods(), ",,,,,")
                        : order(id, version, total);
                rows.add(row + "," + rarely(pick("", String.valueOf(line)), "first"));
                if (random.nextInt(8) == 0) {
                    rows.add(rows.get(rows.size() - 1));
                }
            }
        }
        Collections.shuffle(rows, random);
        return HEADER + ",line_number\n" + String.join("\n", rows) + "\n99,,,PEG,2026-03-02,,,,,,1,,,,,,,1\n";
    }

    String customers() {
        StringBuilder file = new StringBuilder("customer_id,customer_name,region,updated_at\n");
        for (int count = 1 + random.nextInt(6); count > 0; count--) {
            String name = "Shop " + random.nextInt(100);
            file.append(String.join(",", customer(), name, pick("North", "South", ""), version()))
                    .append('\n');
        }
        return file.toString();
    }

    private String order() {
        return order(id(), version(), rarely(pick("", "", "55.50"), "much"));
    }

    /** Two cells: order_id and order_ref. */
    private String id() {
        int number = random.nextInt(15);
        return rarely(
                pick("%d,", "0%d,", "%d.0,#1", " %d ,", ",%d", ",0%d", ",#%d", ",so%d", ",SO%d")
                        .formatted(number),
                ",",
                "7.5,",
                "-3,",
                "x,#2");
    }

    private String order(String id, String version, String total) {
        return String.join(
                ",",
                id,
                customer(),
                pick("TENT", "tent", " ROPE", ""),
                rarely(pick("2026-03-01 23:30:00", "2026-03-01T23:30:00-02:00", "2026-03-02", ""), "soon"),
                rarely(pick("2026-03-03", "2026-03-03", ""), "2026-02-30"),
                pick("web", "Web", "store", ""),
                pick("paid", "PAID", "shipped", "refunded", "refunded", "pending", "cancelled", "null"),
                goods(),
                version,
                rarely(pick("", "", "", "", "", "false", "0", "no", "true", "YES"), "1", "perhaps"),
                rarely(pick("", "EUR", "eur"), "USD", "euro"),
                total,
                pick("", "", "", "2.50", "-4"),
                rarely("", "Outlet"));
    }

    /** Three cells: quantity, unit_price and amount. */
    private String goods() {
        return String.join(
                ",",
                rarely(pick("1", "3", "2.0", "1000"), "", "1.5", "-1", "12345678901"),
                rarely(pick("9.99", "0.335", "120"), "", "free", "0.004"),
                rarely(pick("", "", "10.005", "42.10", "7", "7", "-5.00"), "0", "-5.00", "lots"));
    }

    private String customer() {
        return pick("A", "B", " B ", "C", "D", "", "NULL");
    }

    private String version() {
        return rarely(
                pick(
                        "",
                        "",
                        "",
                        "2026-03-04 10:00:00",
                        "2026-03-04T11:00:00+01:00",
                        "2026-03-04T10:00:00.0000009Z",
                        "2026-03-04 10:00:00.000001",
                        "2026-03-05"),
                "later");
    }

    private String rarely(String usual, String... faults) {
        return random.nextInt(20) == 0 ? pick(faults) : usual;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
