package dev.firn.pipeline;

import static java.util.stream.Collectors.groupingBy;

import dev.firn.pipeline.ModelRules.Customer;
import dev.firn.pipeline.ModelRules.Goods;
import dev.firn.pipeline.ModelRules.Line;
import dev.firn.pipeline.ModelRules.Order;
import dev.firn.pipeline.ModelRules.Version;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What every Silver and Gold table should hold, computed the slow and obvious way. */
final class Model {
    final ModelFeed<Order> orders = new ModelFeed<>(
            (file, index) -> file.get(0).containsKey("line_number")
                    ? ModelLines.version(file, index)
                    : ModelRules.order(file, file.get(index)),
            ModelDecision::of);
    final ModelFeed<Customer> customers =
            new ModelFeed<>((file, index) -> ModelRules.customer(file.get(index)), ModelFeed::newest);

    private final List<String> changeLog = new ArrayList<>();
    private final List<String> deletionLog = new ArrayList<>();
    private final Map<String, String> enrichments = new HashMap<>();
    private final Set<String> absentSinceLastRun = new HashSet<>();
    private final Map<String, String> filesUncovered = new HashMap<>();
    private Map<String, Order> atLastRun = Map.of();

    void retract(String path) {
        ModelFeed.Silver<Order> before = orders.silver();
        orders.retract(path);
        ModelFeed.Silver<Order> after = orders.silver();
        after.files().forEach((id, file) -> {
            if (!Objects.equals(
                    silverRow(before.versions().get(id).value()),
                    silverRow(after.versions().get(id).value()))) {
                filesUncovered.put(id, file);
            }
        });
        customers.retract(path);
        noteAbsences();
    }

    void reprocess() {
        orders.merge();
        customers.merge();
        noteAbsences();
    }

    void run() {
        reprocess();
        Map<String, Order> now = live();
        Set<String> ids = new HashSet<>(now.keySet());
        ids.addAll(atLastRun.keySet());
        ids.stream()
                .filter(id -> !Objects.equals(silverRow(atLastRun.get(id)), silverRow(now.get(id)))
                        || absentSinceLastRun.contains(id))
                .forEach(id -> recordChange(id, atLastRun.get(id), now.get(id)));
        atLastRun = now;
        absentSinceLastRun.clear();
    }

    /** The rows that each query should give. */
    Map<String, List<String>> tables() {
        Map<String, List<String>> tables = new LinkedHashMap<>();
        tables.put(
                "select * from silver.orders",
                live().values().stream().map(Order::silverRow).toList());
        tables.put(
                "select * from silver.order_lines",
                live().values().stream()
                        .flatMap(order -> order.lines().stream()
                                .map(sold -> line(
                                        order.id().number(),
                                        sold.number(),
                                        sold.goods().sku(),
                                        sold.goods().quantity(),
                                        sold.goods().price(),
                                        sold.goods().amount(),
                                        order.id().ref())))
                        .toList());
        tables.put(
                "select order_id, is_deleted, updated_at from silver.order_versions",
                orders.silver().versions().values().stream()
                        .map(version -> line(version.key(), version.value() == null, version.updatedAt()))
                        .toList());
        tables.put(
                "select customer_id, customer_name, region, updated_at from silver.customers",
                customers.silver().versions().values().stream()
                        .map(version -> line(version.key(), customerColumns(version.key()), version.updatedAt()))
                        .toList());
        tables.put(
                "select source_file, source_row, reason from silver.rejected_orders",
                orders.silver().rejects());
        tables.put(
                "select source_file, source_row, reason from silver.rejected_customers",
                customers.silver().rejects());
        tables.put(
                "select order_id, change_type, old_status, new_status, order_ref from silver.order_changes", changeLog);
        tables.put(
                "select * from gold.orders_enriched",
                live().entrySet().stream()
                        .map(order -> line(
                                order.getValue().line(),
                                enrichments.get(order.getKey()),
                                order.getValue().refAndCurrency(),
                                order.getValue().sale().line()))
                        .toList());
        tables.put("select * from gold.deleted_orders", deletionLog);
        tables.put(
                "select * from gold.daily_revenue",
                groups(
                        order -> line(order.sale().day(), order.channel()),
                        group -> line(
                                group.size(),
                                total(group, is("PAID")).subtract(givenBack(group)),
                                total(group, is("REFUNDED")).add(givenBack(group)))));
        tables.put(
                "select * from gold.daily_order_summary",
                groups(
                        order -> line(order.sale().day(), order.status()),
                        group -> line(
                                group.size(),
                                total(group),
                                total(group).divide(BigDecimal.valueOf(group.size()), RoundingMode.HALF_UP))));
        tables.put("select * from gold.sku_sales", skuSales());
        tables.put(
                "select * from gold.customer_totals",
                groups(order -> line(order.customer()), group -> line(group.size(), total(group))).stream()
                        .filter(row -> !row.startsWith("null|"))
                        .toList());
        return tables;
    }

    /** An order that leaves and returns between two runs has changed, even if its values have not. */
    private void noteAbsences() {
        Map<String, Order> now = live();
        atLastRun.keySet().stream().filter(id -> !now.containsKey(id)).forEach(absentSinceLastRun::add);
    }

    private void recordChange(String id, @Nullable Order before, @Nullable Order after) {
        if (after == null) {
            changeLog.add(line(
                    id,
                    "DELETE",
                    Objects.requireNonNull(before).status(),
                    null,
                    before.id().ref()));
            deletionLog.add(line(before.line(), before.refAndCurrency(), causeOfDeletion(id)));
            return;
        }
        boolean isOnlyReclassed = before != null
                && !before.sale().line().equals(after.sale().line())
                && enrichedFromFiles(before).equals(enrichedFromFiles(after));
        if (!isOnlyReclassed) {
            enrichments.put(id, customerColumns(after.customer()));
        }
        if (before == null
                || absentSinceLastRun.contains(id)
                || !before.fromFiles().equals(after.fromFiles())) {
            changeLog.add(
                    before == null
                            ? line(
                                    id,
                                    "INSERT",
                                    null,
                                    after.status(),
                                    after.id().ref())
                            : line(
                                    id,
                                    "UPDATE",
                                    before.status(),
                                    after.status(),
                                    after.id().ref()));
        }
    }

    private static String enrichedFromFiles(Order order) {
        return line(
                order.line(),
                order.currency(),
                order.sale().refunded(),
                order.sale().shop());
    }

    private static BigDecimal givenBack(List<Order> group) {
        return group.stream()
                .filter(is("PAID"))
                .map(order -> order.sale().refunded())
                .filter(Objects::nonNull)
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    /** A file's deletion is the source's doing, unless it won only because a newer file was taken back. */
    private String causeOfDeletion(String id) {
        String file = orders.silver().files().get(id);
        return file == null || file.equals(filesUncovered.get(id)) ? "correction" : "source";
    }

    private String customerColumns(@Nullable String id) {
        Version<Customer> version = customers.silver().versions().get(id);
        Customer customer = version == null ? null : version.value();
        return customer == null ? line(null, null) : line(customer.name(), customer.region());
    }

    private Map<String, Order> live() {
        Map<String, Order> live = new HashMap<>();
        orders.silver().versions().forEach((id, version) -> {
            if (version.value() != null) {
                live.put(id, version.value());
            }
        });
        return live;
    }

    private List<String> groups(Function<Order, String> key, Function<List<Order>, String> figures) {
        return live().values().stream().collect(groupingBy(key)).entrySet().stream()
                .map(group -> line(group.getKey(), figures.apply(group.getValue())))
                .toList();
    }

    private static Predicate<Order> is(String statusClass) {
        return order -> statusClass.equals(order.sale().statusClass());
    }

    private static BigDecimal total(List<Order> group) {
        return total(group, order -> true);
    }

    private static BigDecimal total(List<Order> group, Predicate<Order> counts) {
        return group.stream().filter(counts).map(Order::amount).reduce(new BigDecimal("0.00"), BigDecimal::add);
    }

    private List<String> skuSales() {
        return live().values().stream()
                .filter(is("PAID"))
                .flatMap(order -> order.lines().isEmpty()
                        ? Stream.of(order.goods())
                        : order.lines().stream().map(Line::goods))
                .collect(groupingBy(goods -> line(goods.sku())))
                .entrySet()
                .stream()
                .map(sku -> line(
                        sku.getKey(),
                        sku.getValue().size(),
                        sum(sku.getValue(), Goods::quantity),
                        sum(sku.getValue(), Goods::amount).setScale(2)))
                .toList();
    }

    private static BigDecimal sum(List<Goods> sold, Function<Goods, BigDecimal> column) {
        return sold.stream().map(column).filter(Objects::nonNull).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static @Nullable String silverRow(@Nullable Order order) {
        return order == null ? null : order.silverRow();
    }

    private static String line(@Nullable Object... cells) {
        return Workbench.line(Arrays.asList(cells));
    }
}
