package dev.firn.review.plan;

import dev.firn.project.Environment;
import dev.firn.review.cost.FileRate;
import dev.firn.review.cost.Workload;
import dev.firn.review.model.Change;
import dev.firn.review.report.Document;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a change does to the bill.
 *
 * @param beyond the changes that raise the bill in ways that the estimate leaves out
 */
record Costs(Workload before, Workload after, List<String> beyond) {
    record Month(FileRate files, BigDecimal before, BigDecimal after) {
        BigDecimal change() {
            return after.subtract(before);
        }
    }

    static Costs of(Change change, Environment earlier, Environment environment, List<SettingChange> settings) {
        return new Costs(
                Workload.of(change.base(), change.upgrade().start(), earlier),
                Workload.of(change.head(), change.upgrade().end(), environment),
                settings.stream()
                        .filter(setting -> !setting.object().equals(SettingChange.ENVIRONMENT))
                        .flatMap(setting -> rise(setting).map(rise -> setting.object() + " " + rise + ".").stream())
                        .toList());
    }

    /** The estimate before and after, at each usual rate of files. */
    private List<Month> months() {
        return FileRate.USUAL.stream()
                .map(files -> new Month(
                        files, before.month(files).total(), after.month(files).total()))
                .toList();
    }

    void describe(Document document) {
        List<Month> months = after.runsLike(before) ? List.of() : months();
        if (months.stream().anyMatch(month -> month.change().signum() != 0)) {
            document.section("Estimated credits a month")
                    .table(
                            List.of("With", "Before", "After", "Change"),
                            months.stream()
                                    .map(month -> List.<Object>of(
                                            month.files(),
                                            month.before(),
                                            month.after(),
                                            month.change().signum() > 0
                                                    ? new Document.Strong("+" + month.change())
                                                    : month.change()))
                                    .toList());
        }
        if (!beyond.isEmpty()) {
            document.section("Will cost more, beyond the estimate").shortList(beyond);
        }
    }

    /** {@code costs} has a sentence for each rise, and {@code credits} the figures. */
    void write(ObjectNode plan) {
        ArrayNode rises = plan.putArray("costs");
        ArrayNode credits = plan.putArray("credits");
        for (Month month : months()) {
            credits.addObject()
                    .put("files_per_day", month.files().perDay())
                    .put("before", month.before())
                    .put("after", month.after());
            if (month.change().signum() > 0) {
                rises.add("%s: an estimated %s credits a month, up from %s."
                        .formatted(month.files(), month.after(), month.before()));
            }
        }
        beyond.forEach(rises::add);
    }

    private static Optional<String> rise(SettingChange change) {
        String after = change.after().toUpperCase(Locale.ROOT);
        boolean grows = number(after) > number(change.before());
        return Optional.ofNullable(
                switch (change.setting()) {
                    case "warehouse" -> after.isEmpty() ? "becomes serverless, which no resource monitor caps" : null;
                    case "max_cluster_count" -> grows ? "may run more clusters, each billed in full" : null;
                    case "data_retention_time_in_days" -> grows ? "stores old rows for longer" : null;
                    case "enable_query_acceleration" ->
                        after.equals("TRUE") ? "may be billed for query acceleration" : null;
                    case "refresh_mode" -> after.equals("FULL") ? "recomputes every row at each refresh" : null;
                    case "cluster by" -> after.isEmpty() ? null : "is reclustered, which no resource monitor caps";
                    default -> null;
                });
    }

    private static long number(String text) {
        return text.matches("[0-9]{1,18}") ? Long.parseLong(text) : 1;
    }
}
