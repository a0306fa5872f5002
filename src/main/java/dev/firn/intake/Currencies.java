package dev.firn.intake;

import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Currency signs and codes. Amounts are summed as they stand, so two currencies must never be loaded together. */
final class Currencies {
    private static final Set<String> CODES = Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toSet());

    /** The signs and abbreviations that a currency also goes by. */
    private static final Map<String, List<String>> SIGNS = Map.ofEntries(
            Map.entry("USD", List.of("$", "US$")),
            Map.entry("CAD", List.of("$", "C$", "CA$")),
            Map.entry("AUD", List.of("$", "A$", "AU$")),
            Map.entry("NZD", List.of("$", "NZ$")),
            Map.entry("SGD", List.of("$", "S$")),
            Map.entry("HKD", List.of("$", "HK$")),
            Map.entry("MXN", List.of("$", "MX$")),
            Map.entry("BRL", List.of("R$")),
            Map.entry("EUR", List.of("\u20ac")),
            Map.entry("GBP", List.of("\u00a3")),
            Map.entry("JPY", List.of("\u00a5", "\uffe5", "\u5186")),
            Map.entry("CNY", List.of("\u00a5", "\uffe5", "\u5143")),
            Map.entry("INR", List.of("\u20b9")),
            Map.entry("KRW", List.of("\u20a9")),
            Map.entry("CHF", List.of("Fr.")),
            Map.entry("SEK", List.of("kr")),
            Map.entry("NOK", List.of("kr")),
            Map.entry("DKK", List.of("kr", "kr.")),
            Map.entry("PLN", List.of("z\u0142")),
            Map.entry("CZK", List.of("K\u010d")),
            Map.entry("HUF", List.of("Ft")));

    private Currencies() {}

    /** Whether a header, reduced to its letters, names a column that states each row's currency. */
    static boolean isColumn(String letters) {
        return List.of("currency", "currencycode", "ordercurrency", "ccy").contains(letters);
    }

    static boolean isCode(String text) {
        return CODES.contains(text);
    }

    /** The code or sign in a cell of a currency column, or empty if it holds neither. */
    static String named(String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        if (isCode(upper)) {
            return upper;
        }
        return SIGNS.values().stream().anyMatch(signs -> signs.contains(text)) ? text : "";
    }

    static boolean mayBeSame(String first, String second) {
        return first.equals(second)
                || SIGNS.getOrDefault(first, List.of()).contains(second)
                || SIGNS.getOrDefault(second, List.of()).contains(first);
    }

    static RefusedFileException mixed(String place, String examples) {
        return new RefusedFileException(
                place,
                "mixed-currencies",
                "The amounts are in mixed currencies: " + examples + ".",
                "convert them to the warehouse's one currency.");
    }
}
