package dev.firn.review.drift;

import dev.firn.sql.Lexer;
import dev.firn.sql.Schedules;
import dev.firn.sql.SqlSyntaxException;
import dev.firn.sql.Token;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reduces what SHOW says to what it means, since Snowflake hands a definition back in its own spelling. */
final class Spellings {
    private Spellings() {}

    static boolean same(String aspect, String first, String second) {
        return first.equals(second) || meaning(aspect, first).equals(meaning(aspect, second));
    }

    private static Object meaning(String aspect, String value) {
        return switch (aspect) {
            case "comment", "url" -> value;
            case "text" -> query(words(value));
            case "definition", "condition", "action", "immutable_where" -> unbracketed(words(value));
            case "cluster_by" -> unbracketed(words(value.replaceFirst("(?i)^linear", "")));
            case "schedule" -> Schedules.interval(value).map(Duration::toString).orElseGet(() -> plain(value));
            case "target_lag" -> Schedules.lag(value).map(Duration::toString).orElseGet(() -> plain(value));
            default ->
                aspect.startsWith(Inventory.OPTION)
                        ? plain(value.replaceAll("^\\[|]$|\\\\(?=[\\\\\"])", ""))
                        : plain(value);
        };
    }

    private static String plain(String value) {
        return value.strip().replaceAll("\\s+", " ").toUpperCase(Locale.ROOT);
    }

    /** Comments, layout, the case of words and needless quotes do not count. Text in another language is taken whole. */
    private static List<String> words(String sql) {
        try {
            List<String> words = new ArrayList<>();
            for (Token token : Lexer.tokens(sql)) {
                if (token.kind() != Token.Kind.COMMENT && token.kind() != Token.Kind.END) {
                    words.add(token.kind() == Token.Kind.STRING ? "'" + token.value() : token.value());
                }
            }
            return !words.isEmpty() && words.get(words.size() - 1).equals(";")
                    ? words.subList(0, words.size() - 1)
                    : words;
        } catch (SqlSyntaxException notSql) {
            return List.of(sql.strip());
        }
    }

    /** What follows the AS or USING of a CREATE. Snowflake rewrites all that comes before. */
    private static List<String> query(List<String> words) {
        int depth = 0;
        for (int index = 0; index < words.size(); index++) {
            depth += step(words.get(index));
            if (depth == 0 && List.of("AS", "USING").contains(words.get(index))) {
                return unbracketed(words.subList(index + 1, words.size()));
            }
        }
        return words;
    }

    private static List<String> unbracketed(List<String> words) {
        int depth = 0;
        for (int index = 0; index < words.size(); index++) {
            depth += step(words.get(index));
            if (depth == 0) {
                return index > 0 && index == words.size() - 1 ? unbracketed(words.subList(1, index)) : words;
            }
        }
        return words;
    }

    private static int step(String word) {
        return word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
    }
}
