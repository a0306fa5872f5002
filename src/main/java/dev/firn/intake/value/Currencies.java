package dev.firn.intake.value;

import dev.firn.intake.Text;
import java.util.Collections;
import java.util.Currency;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Currency codes, and the signs and names that stand for them. */
public final class Currencies {
    /** Each sign's codes, commonest first. */
    private static final Map<String, List<String>> SIGNS = Stream.of(
                    "$ USD CAD AUD NZD SGD HKD MXN ARS CLP COP TWD",
                    "US$ USD",
                    "C$ CAD",
                    "CA$ CAD",
                    "A$ AUD",
                    "AU$ AUD",
                    "NZ$ NZD",
                    "S$ SGD",
                    "HK$ HKD",
                    "MX$ MXN",
                    "NT$ TWD",
                    "R$ BRL",
                    "€ EUR",
                    "£ GBP",
                    "¥ JPY CNY",
                    "￥ JPY CNY",
                    "CN¥ CNY",
                    "JP¥ JPY",
                    "円 JPY",
                    "元 CNY",
                    "₹ INR",
                    "₩ KRW",
                    "₺ TRY",
                    "₽ RUB",
                    "₪ ILS",
                    "₫ VND",
                    "฿ THB",
                    "₱ PHP",
                    "₴ UAH",
                    "₦ NGN",
                    "Fr. CHF",
                    "kr SEK NOK DKK ISK",
                    "kr. DKK ISK",
                    "zł PLN",
                    "Kč CZK",
                    "Ft HUF")
            .map(line -> List.of(line.split(" ")))
            .collect(Collectors.toMap(line -> line.get(0), line -> line.subList(1, line.size())));

    private static final Set<String> COMMON =
            SIGNS.values().stream().flatMap(List::stream).collect(Collectors.toSet());

    private static final Set<String> CODES = Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toSet());

    private static final Set<String> COLUMNS = Set.of("currency", "currencycode", "ordercurrency", "ccy");
    private static final Pattern IN_HEADER = Pattern.compile(
            "(?:(?<![\\p{L}])|(?<=\\p{Ll})(?=\\p{Lu}))(?:in )?([A-Z]{0,2}\\p{Sc}|[A-Za-z]{3}(?!\\p{L}))");

    private Currencies() {}

    /** English names and ISO numbers, which are looked up only for a value that is no code and no sign. */
    private static final class CurrencyNames {
        static final Map<String, String> BY_LETTERS = new HashMap<>(Map.of(
                "dollar", "$", "pound", "GBP", "sterling", "GBP", "poundsterling", "GBP", "unitedstatesdollar", "USD"));

        static {
            for (String code : COMMON) {
                Currency currency = Currency.getInstance(code);
                BY_LETTERS.put(Text.letters(currency.getDisplayName(Locale.ENGLISH)), code);
                BY_LETTERS.put(currency.getNumericCodeAsString(), code);
            }
        }
    }

    /** Whether a header, reduced to its letters, names a column that states each row's currency. */
    public static boolean isColumn(String letters) {
        return COLUMNS.contains(letters);
    }

    /** Whether a column with these values, and whatever name, states currencies. ALL, TOP and CUP alone are words. */
    public static boolean areCurrencies(List<String> values) {
        return values.stream().allMatch(text -> isCommon(text) || isCode(text))
                && values.stream().anyMatch(Currencies::isCommon);
    }

    private static boolean isCommon(String text) {
        return SIGNS.containsKey(text)
                || COMMON.contains(text.toUpperCase(Locale.ROOT))
                || (text.length() > 3
                        && CurrencyNames.BY_LETTERS.containsKey(
                                Text.letters(text).replaceFirst("s$", ""))
                        && Character.isLetter(text.charAt(0)));
    }

    public static boolean isCode(String text) {
        return CODES.contains(text);
    }

    /** Whether the warehouse takes the text for a code. */
    public static boolean isThreeLetters(String text) {
        return text.length() == 3 && text.chars().allMatch(letter -> letter < 0x80 && Character.isLetter(letter));
    }

    /** The code or sign that a cell of a currency column stands for, or empty if it is neither. */
    public static String named(String written) {
        String text = Text.narrow(written);
        if (SIGNS.containsKey(text)) {
            return text;
        }
        if (isThreeLetters(text)) {
            String code = text.toUpperCase(Locale.ROOT);
            return code.equals("RMB") ? "CNY" : code.equals("YEN") ? "JPY" : code;
        }
        String name = CurrencyNames.BY_LETTERS.get(Text.letters(text).replaceFirst("s$", ""));
        return name == null ? inHeader(text) : name;
    }

    /** The code or sign in a header such as Total (EUR) or price_usd, or empty. */
    public static String inHeader(String header) {
        return find(header)
                .map(found -> found.group(1).toUpperCase(Locale.ROOT))
                .orElse("");
    }

    /** The header without that code or sign. */
    public static String withoutCurrency(String header) {
        return find(header)
                .map(found -> header.substring(0, found.start()) + header.substring(found.end()))
                .orElse(header);
    }

    /** A rare code counts only in brackets, since ALL, TOP and CUP are words too. */
    private static Optional<MatchResult> find(String header) {
        return IN_HEADER
                .matcher(header)
                .results()
                .filter(found -> {
                    String word = found.group(1);
                    return SIGNS.containsKey(word)
                            || COMMON.contains(word.toUpperCase(Locale.ROOT))
                            || (isCode(word) && header.contains("(" + word + ")"));
                })
                .findFirst();
    }

    /** The codes that a code or sign may stand for, commonest first. */
    public static List<String> codesOf(String currency) {
        return isThreeLetters(currency) ? List.of(currency) : SIGNS.getOrDefault(currency, List.of());
    }

    public static boolean mayBeSame(String first, String second) {
        return first.equals(second) || !Collections.disjoint(codesOf(first), codesOf(second));
    }
}
