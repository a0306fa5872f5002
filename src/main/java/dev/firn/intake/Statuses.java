package dev.firn.intake;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A feed's list of statuses, as the view {@code ops.feed_statuses} has it.
 *
 * @param classes by a word in upper case, without spaces, hyphens and underscores
 */
public record Statuses(Map<String, String> classes) {
    public static final Statuses NONE = new Statuses(Map.of());

    public static final String PAID = "PAID";
    public static final String REFUNDED = "REFUNDED";
    public static final String OPEN = "OPEN";
    public static final String CANCELLED = "CANCELLED";

    /** Parts of words that speak against a sale. The first that a word has gives its likely class. */
    private static final List<Map.Entry<String, String>> HINTS = List.of(
            Map.entry("PARTIAL.*(REFUND|RETURN)", PAID),
            Map.entry("CANCEL|VOID|FAIL|DECLIN|REJECT|STORN|ANNUL|ERROR|FRAUD", CANCELLED),
            Map.entry("REFUND|RETURN|REVERS|CHARGEBACK|CREDIT(NOTE|MEMO)|ERSTATT|REMBOURS|REEMBOLS", REFUNDED),
            Map.entry("PEND|HOLD|HELD|WAIT|UNPAID|NOTPAID|DRAFT|REVIEW|QUOTE|CART|DISPUT|OFFEN|DUE", OPEN));

    public Statuses {
        classes = Map.copyOf(classes);
    }

    public Optional<String> classOf(String status) {
        return Optional.ofNullable(classes.get(key(status)));
    }

    /** The class that the list gives, or else a guess to show to the user. */
    public String likelyClassOf(String status) {
        return classOf(status)
                .or(() -> HINTS.stream()
                        .filter(hint -> key(status).matches("(?s).*(" + hint.getKey() + ").*"))
                        .map(Map.Entry::getValue)
                        .findFirst())
                .orElse(PAID);
    }

    private static String key(String status) {
        return status.toUpperCase(Locale.ROOT).replace(" ", "").replace("_", "").replace("-", "");
    }
}
