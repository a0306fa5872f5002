package dev.firn.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Small files over few ids and fewer versions, so that ties, redeliveries and late rows are common. */
final class RandomFiles {
    private final Random random;
    private final List<String> delivered = new ArrayList<>();

    RandomFiles(long seed) {
        random = new Random(seed);
    }

    String orders() {
        StringBuilder file = new StringBuilder("order_id,customer_id,sku,ordered_at,order_date,channel,status,"
                + "quantity,unit_price,amount,updated_at,is_deleted\n");
        for (int count = 5 + random.nextInt(25); count > 0; count--) {
            boolean isRedelivery = !delivered.isEmpty() && random.nextInt(6) == 0;
            delivered.add(isRedelivery ? delivered.get(random.nextInt(delivered.size())) : order());
            file.append(delivered.get(delivered.size() - 1)).append('\n');
        }
        return file.toString();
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
        return String.join(
                ",",
                rarely(pick("%d", "%d", "0%d", "%d.0", " %d ").formatted(random.nextInt(40)), "", "7.5", "-3", "x"),
                customer(),
                pick("TENT", "tent", " ROPE", ""),
                rarely(pick("2026-03-01 23:30:00", "2026-03-01T23:30:00-02:00", "2026-03-02", ""), "soon"),
                rarely(pick("2026-03-03", "2026-03-03", ""), "2026-02-30"),
                pick("web", "Web", "store", ""),
                pick("paid", "PAID", "refunded", "pending", "null"),
                rarely(pick("1", "3", "2.0"), "", "1.5", "-1", "12345678901"),
                rarely(pick("9.99", "0.335", "120"), "", "free", "0.004"),
                rarely(pick("", "", "10.005", "42.10", "7"), "0", "-5.00", "lots"),
                version(),
                rarely(pick("", "", "", "", "", "false", "0", "no", "true", "YES"), "1", "perhaps"));
    }

    private String customer() {
        return pick("A", "B", " B ", "C", "D", "", "NULL");
    }

    private String version() {
        return rarely(
                pick(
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
