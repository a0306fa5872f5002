package dev.firn.pipeline;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The data rules as docs/pipeline.md states them, written without reference to the SQL. */
final class ModelRules {
    private ModelRules() {}

    /** A live order's columns in Silver. */
    record Order(
            BigDecimal id,
            @Nullable String customer,
            @Nullable String sku,
            LocalDateTime orderedAt,
            @Nullable String channel,
            @Nullable String status,
            @Nullable BigDecimal quantity,
            @Nullable BigDecimal price,
            BigDecimal amount,
            @Nullable LocalDateTime updatedAt) {
        String line() {
            return Workbench.line(
                    Arrays.asList(id, customer, sku, orderedAt, channel, status, quantity, price, amount, updatedAt));
        }
    }

    record Customer(@Nullable String name, @Nullable String region) {}

    /** A valid row. It has no value if it is a deletion. */
    record Version<T>(
            String key,
            @Nullable LocalDateTime updatedAt,
            @Nullable T value) {}

    static final class Rejected extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Rejected(String reason) {
            super(reason);
        }
    }

    static Version<Order> order(Map<String, String> row) {
        BigDecimal id = required("order_id", read(row, "order_id", text -> whole(text, 38)));
        if (id.signum() < 0) {
            throw new Rejected("invalid_order_id");
        }
        if (List.of("true", "1", "yes")
                .contains(String.valueOf(text(row, "is_deleted")).toLowerCase(Locale.ROOT))) {
            return new Version<>(id.toString(), read(row, "updated_at", ModelRules::time), null);
        }
        LocalDateTime time = read(row, "ordered_at", ModelRules::time);
        LocalDateTime day = read(row, "order_date", ModelRules::time);
        LocalDateTime orderedAt = required("ordered_at", time == null ? day : time);
        BigDecimal quantity = read(row, "quantity", text -> whole(text, 10));
        BigDecimal price = read(row, "unit_price", ModelRules::money);
        BigDecimal stated = read(row, "amount", ModelRules::money);
        BigDecimal amount = required(
                "amount", stated == null && quantity != null && price != null ? price.multiply(quantity) : stated);
        if (amount.signum() <= 0) {
            throw new Rejected("amount_not_positive");
        }
        LocalDateTime updatedAt = read(row, "updated_at", ModelRules::time);
        String flag = text(row, "is_deleted");
        if (flag != null && !flag.matches("(?i)false|0|no")) {
            throw new Rejected("invalid_is_deleted");
        }
        Function<String, String> upper = text -> text.toUpperCase(Locale.ROOT);
        return new Version<>(
                id.toString(),
                updatedAt,
                new Order(
                        id,
                        text(row, "customer_id"),
                        text(row, "sku"),
                        orderedAt,
                        read(row, "channel", upper),
                        read(row, "status", upper),
                        quantity,
                        price,
                        amount,
                        updatedAt));
    }

    static Version<Customer> customer(Map<String, String> row) {
        return new Version<>(
                required("customer_id", text(row, "customer_id")),
                read(row, "updated_at", ModelRules::time),
                new Customer(text(row, "customer_name"), text(row, "region")));
    }

    private static @Nullable String text(Map<String, String> row, String column) {
        String text = row.getOrDefault(column, "").strip();
        return text.isEmpty() || text.equalsIgnoreCase("null") ? null : text;
    }

    private static <T> @Nullable T read(Map<String, String> row, String column, Function<String, T> parser) {
        String text = text(row, column);
        try {
            return text == null ? null : parser.apply(text);
        } catch (ArithmeticException | NumberFormatException | DateTimeException unreadable) {
            throw new Rejected("invalid_" + column);
        }
    }

    private static <T> T required(String column, @Nullable T value) {
        if (value == null) {
            throw new Rejected("missing_" + column);
        }
        return value;
    }

    private static BigDecimal whole(String text, int digits) {
        BigDecimal number = new BigDecimal(text).setScale(0, RoundingMode.UNNECESSARY);
        if (number.precision() > digits) {
            throw new ArithmeticException("too large");
        }
        return number;
    }

    private static BigDecimal money(String text) {
        return new BigDecimal(text).setScale(2, RoundingMode.HALF_UP);
    }

    private static LocalDateTime time(String text) {
        if (!text.contains(":")) {
            return LocalDate.parse(text).atStartOfDay();
        }
        String iso = text.replace(' ', 'T');
        return OffsetDateTime.parse(iso.matches(".*T.*[Z+-].*") ? iso : iso + "Z")
                .withOffsetSameInstant(ZoneOffset.UTC)
                .toLocalDateTime()
                .truncatedTo(ChronoUnit.MICROS);
    }
}
